import type { RunEvent } from "@/lib/domain/event";
import { describeSilence, NOTABLE_SILENCE_MS } from "@/lib/trace/silence";

const REPEAT_MS = 15_000;

/** Takes a run's events, and reports for as long as a step waits on a provider that sends nothing. */
export function createSilenceReporter(report: (text: string) => void): (event: RunEvent) => void {
  let timer: NodeJS.Timeout | undefined;

  function reportIn(waitMs: number, silentMs: number): void {
    timer = setTimeout(() => {
      report(describeSilence(silentMs) ?? "");
      reportIn(REPEAT_MS, silentMs + REPEAT_MS);
    }, waitMs).unref();
  }

  return ({ type }) => {
    clearTimeout(timer);
    if (type === "step-request" || type === "step-delta") {
      reportIn(NOTABLE_SILENCE_MS, NOTABLE_SILENCE_MS);
    }
  };
}
