import { LIMITS } from "@/lib/domain/limits";

/** The text of a call's nth line of output, cut to the limits. Undefined once there are too many. */
export function limitedLine(count: number, text: () => string): string | undefined {
  if (count > LIMITS.logLines) return undefined;
  const full = count < LIMITS.logLines ? text() : "(more lines left out)";
  return full.length > LIMITS.logLineLength ? `${full.slice(0, LIMITS.logLineLength)}…` : full;
}
