import type { Provider } from "@/lib/domain/model";
import { DAY_MS } from "@/lib/domain/tally";
import { modelLabel } from "@/lib/models/providers";

export const whole = (count: number): string => count.toLocaleString("en");

/** From `PROVIDER:ID`. */
export function modelName(model: string): string {
  const [provider, ...id] = model.split(":");
  return modelLabel({ provider: provider as Provider, id: id.join(":") });
}

/** The start of a period. Days are in UTC, and hours are in the reader's time zone. */
export function timeLabel(at: number, spanMs: number): string {
  const rest =
    spanMs < DAY_MS ? ({ hour: "numeric", minute: "2-digit" } as const) : { timeZone: "UTC" };
  return new Date(at).toLocaleString(undefined, { month: "short", day: "numeric", ...rest });
}

export function periodLabel(from: number, to: number): string {
  const spanMs = to - from;
  if (spanMs < DAY_MS) return `The hour from ${timeLabel(from, spanMs)}`;
  const last = spanMs > DAY_MS ? ` to ${timeLabel(to - 1, spanMs)}` : "";
  return `${timeLabel(from, spanMs)}${last} (UTC)`;
}
