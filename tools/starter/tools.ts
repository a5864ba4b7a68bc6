// Copy from this. Each description says what the tool does, when to use it and what comes back.
import { tool } from "ai";
import { z } from "zod";
import { latency, perEuro, reminders, weather } from "./data";

export const get_weather = tool({
  description:
    "Get the current weather in one city. Use when asked how warm, cold or wet it is somewhere. Returns the temperature and the state of the sky.",
  inputSchema: z.object({
    city: z.string().describe("The city's name, such as Oslo"),
    unit: z.enum(["celsius", "fahrenheit"]).default("celsius").describe("The temperature scale"),
  }),
  execute: async ({ city, unit }) => {
    await latency(200); // Simulated, here and below.
    const now = weather.get(city.toLowerCase());
    if (!now) {
      // A status tells the loop whether trying again could help.
      const message = `No station in ${city}. There is one in: ${[...weather.keys()].join(", ")}.`;
      throw Object.assign(new Error(message), { status: 404 });
    }
    const temperature =
      unit === "celsius" ? `${now.celsius} °C` : `${Math.round(now.celsius * 1.8 + 32)} °F`;
    return { city, temperature, sky: now.sky };
  },
});

const currency = z.enum(["EUR", "USD", "GBP", "JPY"]);

export const convert_currency = tool({
  description:
    "Convert an amount of money to another currency. Use when asked what a sum is worth abroad, or for an exchange rate. Returns the converted amount and the rate.",
  inputSchema: z.object({
    amount: z.number().positive().describe("How much money to convert"),
    from: currency.describe("The currency that the amount is in"),
    to: currency.describe("The currency wanted"),
  }),
  execute: async ({ amount, from, to }) => {
    await latency(120);
    const rate = perEuro[to] / perEuro[from];
    return { converted: `${(amount * rate).toFixed(2)} ${to}`, rate: Number(rate.toFixed(4)) };
  },
});

export const create_reminder = tool({
  description:
    "Save a reminder for a given day. Use when the user says remind me, or must not forget something. Returns the saved reminder with its id.",
  inputSchema: z.object({
    text: z.string().min(1).describe("What to remind the user of"),
    date: z.iso.date().describe("The day, as YYYY-MM-DD"),
  }),
  // A write is never repeated or cached by the loop.
  whetstone: { effect: "write" },
  execute: async ({ text, date }) => {
    await latency(80);
    const reminder = { id: reminders.length + 1, text, date };
    reminders.push(reminder);
    return reminder;
  },
});
