import { UNNAMED_TOOL } from "@/lib/domain/tool-ids";
import { asText } from "@/lib/utils/json";
import type { CallRow } from "../timeline/rows";
import { grouped, isRecorded, nameOf, signatureOf, succeeded } from "./call-facts";
import type { Check } from "./diagnosis";

const MIN_REPEATS = 3;

/** Polling is not a loop, because its result changes. A call that the guard refused has no result to compare. */
function trailingIdenticalCalls(same: CallRow[]): CallRow[] {
  const resultOf = ({ end }: CallRow): string => asText(end?.result ?? null);
  const ran = same.filter(({ end }) => end?.outcome !== "repeated-call");
  const last = ran.slice(-1).map(resultOf)[0];
  const other = ran.findLast((call) => resultOf(call) !== last);
  return same.slice(other ? same.indexOf(other) + 1 : 0);
}

export const callLoop: Check = {
  kind: "call-loop",
  title: "Loop",
  find({ calls, before }) {
    // Reading again in a later turn is sensible. Failing again in the same way is not.
    const failedBefore = before.filter((call) => call.depth === 1 && !succeeded(call));
    const now = new Set(calls);
    if (calls.length === 0) return [];
    // Calls that the provider rejected without naming them may all have been different.
    const known = [...failedBefore, ...calls].filter(
      (call) => isRecorded(call) && call.start.name !== UNNAMED_TOOL,
    );
    return grouped(known, signatureOf).flatMap((same) => {
      const alike = same.length < 2 ? [] : trailingIdenticalCalls(same);
      const row = alike.at(-1);
      const isLoop = alike.length >= MIN_REPEATS || row?.end?.outcome === "repeated-call";
      if (!row || !now.has(row) || !isLoop) return [];
      const what = alike.some(succeeded) ? "result" : "error";
      return {
        row,
        message: `The model made the same call to ${nameOf(row)} ${alike.length} times, though its ${what} did not change.`,
        advice: `Make the ${what} say what to do next, and say in the description when to stop trying.`,
        guard: "repeatedCalls",
        toolId: row.start.toolId,
      };
    });
  },
};
