// Made-up figures, standing in for your database or API.

export const weather = new Map([
  ["oslo", { celsius: 4, sky: "light snow" }],
  ["lima", { celsius: 23, sky: "overcast" }],
  ["tokyo", { celsius: 11, sky: "clear" }],
  ["nairobi", { celsius: 26, sky: "sunny" }],
  ["paris", { celsius: 8, sky: "showers" }],
]);

export const perEuro = { EUR: 1, USD: 1.08, GBP: 0.85, JPY: 162 };

export const reminders: { id: number; text: string; date: string }[] = [];

/** Simulated latency, so that calls take long enough to see on the timeline. */
export function latency(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
