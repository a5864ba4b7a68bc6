import { nameOf } from "./call-facts";
import type { Check } from "./diagnosis";

export const callWithoutResult: Check = {
  kind: "call-without-result",
  title: "Call with no result",
  find({ calls, timeline: { rows }, isLast }) {
    const lastStep = rows.findLast((row) => row.kind === "step");
    return calls
      .filter(({ end }) => end?.error?.code === "no-result")
      .map((row) =>
        isLast &&
        lastStep?.calls.includes(row) &&
        lastStep.calls.every(({ end }) => end?.error?.code === "no-result")
          ? {
              row,
              message: `The transcript ends before ${nameOf(row)} has a result.`,
              advice:
                "If the log is complete, the agent loop stopped here. Keep looping while a reply contains tool calls, whatever its finish reason.",
            }
          : {
              row,
              message: `${nameOf(row)} never got a result.`,
              advice:
                "Providers refuse such a history. Answer every call, even one that throws or is stopped, and trim history by whole steps.",
            },
      );
  },
};
