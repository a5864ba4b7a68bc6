import type { HandlerError } from "@/lib/domain/toolbox";
import type { CallRow } from "../timeline/rows";
import { grouped, nameOf, signatureOf } from "./call-facts";
import type { Check, DiagnosisFinding } from "./diagnosis";

const BUSY = /rate.?limit|too many requests|overloaded|throttl|temporarily|try again (later|in)/i;
const MIN_WAIT_MS = 1_000;

function asksForWait(error: HandlerError | undefined): boolean {
  return (
    error !== undefined && ([429, 503].includes(error.status ?? 0) || BUSY.test(error.message))
  );
}

function retriedTooSoon(failed: CallRow | undefined, again: CallRow, untimed: boolean): boolean {
  if (!failed?.end || !asksForWait(failed.end.error) || again.start.step !== failed.start.step + 1)
    return false;
  return untimed || again.from - failed.end.at < (failed.end.error?.retryAfterMs ?? MIN_WAIT_MS);
}

export const retryWithoutWait: Check = {
  kind: "retry-without-wait",
  title: "Retry with no wait",
  find({ calls, timeline: { rows, untimed } }) {
    const byModel = grouped(calls, signatureOf).flatMap((same): DiagnosisFinding | [] => {
      const row = same.find((call, index) => retriedTooSoon(same[index - 1], call, untimed));
      if (!row) return [];
      return {
        row,
        message: `${nameOf(row)} said that it was busy, and the model called it again in its very next step.`,
        advice: "A model cannot wait. Retry in the host, after the time that the error asks for.",
        heuristic: untimed,
        guard: "retry",
      };
    });
    const byHost = rows.find((row) =>
      row.kind === "step"
        ? row.retries.some(({ waitMs }) => waitMs === 0)
        : row.kind === "call" &&
          row.attempts.some(({ retry }) => retry?.next === "retry" && retry.waitMs === 0),
    );
    if (!byHost || byHost.kind === "draft") return byModel;
    const message = "A failed attempt was followed by the next at once.";
    const advice = "Set a first wait under Guards. A service that is struggling needs the pause.";
    return [...byModel, { row: byHost, message, advice }];
  },
};
