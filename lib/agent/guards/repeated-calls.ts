import { isDeepStrictEqual } from "node:util";
import type { Guards } from "@/lib/domain/guards";
import type { Json } from "@/lib/domain/json";
import { uniqueBy } from "@/lib/utils/collections";
import { plural } from "@/lib/utils/phrases";
import type { Call } from "../call";
import { type CallEnding, type CallFailure, contentOf } from "../ending";

/** Stops a model that asks the same thing step after step and keeps getting the same answer. */
export type RepeatWatch = {
  refusal: (call: Call) => CallFailure | undefined;
  record: (step: { call: Call; ending: CallEnding }[]) => void;
};

export function createRepeatWatch({ on, times }: Guards["repeatedCalls"]): RepeatWatch {
  const streaks = new Map<string, { result: Json; length: number; wrote: boolean }>();
  return {
    refusal(call) {
      const length = streaks.get(call.signature)?.length ?? 0;
      if (!on || call.callers.length > 0 || length < times) return undefined;
      return {
        outcome: "repeated-call",
        message: `You made this exact call ${plural(length, "time")} already, with the same result. Use that result, change the arguments or the tool, or tell the user what is missing.`,
      };
    },
    record(step) {
      // After a new write, an earlier read may give a different result, so it may be repeated.
      if (step.some(({ call }) => call.wrote && !streaks.has(call.signature))) {
        for (const [signature, { wrote }] of streaks) if (!wrote) streaks.delete(signature);
      }
      // Identical calls in one step count once, as the model had seen none of their results.
      for (const { call, ending } of uniqueBy(step, ({ call }) => call.signature)) {
        if (ending.outcome === "repeated-call") continue;
        const result = contentOf(ending);
        const before = streaks.get(call.signature);
        const length = before && isDeepStrictEqual(before.result, result) ? before.length + 1 : 1;
        streaks.set(call.signature, { result, length, wrote: call.wrote });
      }
    },
  };
}
