import { sleep, systemClock } from "@/lib/agent/clock";
import type { Model, ModelSettings } from "@/lib/domain/model";
import { textOf } from "@/lib/trace/summary";
import { InputError } from "@/lib/utils/errors";
import { BudgetError, type BudgetKeeper } from "./budget/budget";
import { createBackoff } from "./trials/backoff";

const ATTEMPTS = 2;
const PAUSE_MS = 1_000;
const LONGEST_REPLY_MS = 10 * 60_000;
const THINKING = /^[\s\S]*<\/think>|<think>[\s\S]*$/g;

/** Gives a model's answer, cut off after `most` characters. Throws if the provider fails. */
export type TextGenerator = (prompt: string, most: number) => Promise<string>;

/** A model that is asked for text, and is offered no tools. */
export function textGeneratorOf(model: Model, signal: AbortSignal): TextGenerator {
  return async (prompt, most) => {
    for (let attempt = 1; ; attempt++) {
      // Small models can repeat themselves forever. The limit is in characters, because a token
      // limit would cut off reasoning models.
      const enough = new AbortController();
      let streamed = "";
      const { error, parts } = await model.step({
        system: "",
        messages: [{ role: "user", text: prompt }],
        tools: [],
        toolChoice: "auto",
        signal: AbortSignal.any([signal, enough.signal, AbortSignal.timeout(LONGEST_REPLY_MS)]),
        onRequest: () => {},
        onDelta(delta) {
          if (delta.part === "text") streamed += delta.text;
          if (streamed.length > most && streamed.replace(THINKING, "").length > most)
            enough.abort();
        },
      });
      signal.throwIfAborted();
      // A cached reply is not streamed.
      const text = streamed || textOf(parts, "text");
      if (!error || enough.signal.aborted) return text.replace(THINKING, "").slice(0, most);
      if (!error.retryable || attempt === ATTEMPTS) throw new InputError(error.message);
      await sleep(systemClock, PAUSE_MS, signal);
    }
  };
}

/** As `textGeneratorOf`, outside a trial. Throws `BudgetError` if the budget refuses. */
export function createTextGenerator(
  model: Model,
  settings: ModelSettings,
  budget: BudgetKeeper,
  signal: AbortSignal,
): TextGenerator {
  const refused = new AbortController();
  const onRefusal = (reason: string): void => refused.abort(new BudgetError(reason));
  const paced = createBackoff(1).pace(budget.limit(model, settings, { onRefusal }), () => {});
  return textGeneratorOf(paced, AbortSignal.any([signal, refused.signal]));
}
