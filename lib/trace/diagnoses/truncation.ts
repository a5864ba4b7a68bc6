import { nameOf } from "./call-facts";
import type { Check } from "./diagnosis";

export const truncation: Check = {
  kind: "truncation",
  title: "Cut off",
  find: ({ timeline }) =>
    timeline.rows.flatMap((step) => {
      if (step.kind !== "step" || step.end?.finish !== "length") return [];
      const call = step.calls.find(({ end }) => end?.outcome === "truncated");
      return {
        row: call ?? step,
        message: `The output limit ended the reply${call ? ` in the middle of a call to ${nameOf(call)}` : ""}.`,
        advice: call
          ? "Raise the model's output limit, or let the tool take a reference in place of long text."
          : "Raise the model's output limit. Reasoning counts against it.",
      };
    }),
};
