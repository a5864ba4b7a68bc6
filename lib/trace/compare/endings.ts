import type { EndStatus, RunEvent } from "@/lib/domain/event";
import { modelErrorLabel } from "../timeline/flags";

const STATUS_WORDS: Record<EndStatus, string> = {
  completed: "Completed",
  limit: "Reached a limit",
  failed: "Failed",
  cancelled: "Stopped",
  interrupted: "Interrupted",
};

/** `kind` leaves out the provider's own words, which can hold a new request id each time. */
function endingIn(events: RunEvent[]): { kind: string; text: string } | undefined {
  const end = events.at(-1);
  if (end?.type !== "run-end") return undefined;
  const error = events.findLast((event) => event.type === "step-end")?.error;
  const label = STATUS_WORDS[end.status] + (error ? ` (${modelErrorLabel(error)})` : "");
  const text = end.reason ? `${label}: ${end.reason}` : label;
  return { kind: error ? label : text, text };
}

/** How each of two runs ended. Nothing if they ended alike, or one is still going. */
export function differentEndings(a: RunEvent[], b: RunEvent[]): [string, string] | undefined {
  const [one, other] = [endingIn(a), endingIn(b)];
  return one && other && one.kind !== other.kind ? [one.text, other.text] : undefined;
}
