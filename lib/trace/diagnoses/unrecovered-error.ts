import { hasInjectedFault } from "@/lib/domain/call-tracker";
import { wordsOf } from "@/lib/similarity/words";
import { isObject } from "@/lib/utils/json";
import type { CallRow } from "../timeline/rows";
import { grouped, nameOf, seemsToRead, succeeded } from "./call-facts";
import type { Check } from "./diagnosis";

const TOOL_FAILED = ["tool-error", "timeout", "missing-dependency", "cycle"];

function termsOf({ start }: CallRow): string[] {
  const values = isObject(start.arguments) ? Object.values(start.arguments) : [];
  const nouns = wordsOf(start.name)
    .slice(1)
    .map((word) => word.replace(/s$/, ""));
  return [...nouns, ...values.filter((value) => typeof value === "string")];
}

/** Another tool of the same sort, about the same thing. */
function isAlternativeTo(failed: CallRow, other: CallRow): boolean {
  const terms = termsOf(failed);
  return (
    seemsToRead(other) === seemsToRead(failed) &&
    termsOf(other).some((term) => terms.includes(term))
  );
}

export const unrecoveredError: Check = {
  kind: "unrecovered-error",
  title: "Never recovered",
  find: ({ calls, after }) =>
    grouped(calls, ({ start }) => start.name).flatMap((ofTool) => {
      const row = ofTool.findLast(({ end }) => TOOL_FAILED.includes(end?.outcome ?? ""));
      if (!row) return [];
      const { name, step, toolId } = row.start;
      const worked = calls.filter((call) => call.start.step > step && succeeded(call));
      if (worked.some((call) => call.start.name === name || isAlternativeTo(row, call))) return [];
      // A later turn that tries again either recovers or gets this diagnosis itself.
      if (after.some(({ start }) => start.name === name)) return [];

      const { errorClass, outcome, error } = row.end ?? {};
      const passing =
        errorClass === "transient" || (error?.status ?? 0) >= 500 || error?.status === 429;
      return {
        row,
        message: `${nameOf(row)} failed${hasInjectedFault(row) ? " by an injected fault" : ""}, and no later call made up for it.`,
        advice: passing
          ? "Such an error is often temporary: retry it in the host with exponential backoff, or give the tool a fallback."
          : "Check that the answer admits it. Say in the description what must hold before the call, and in the error what to try next.",
        guard: passing ? "retry" : outcome === "missing-dependency" ? "chaining" : undefined,
        toolId: passing ? undefined : toolId,
      };
    }),
};
