import { sleep, systemClock } from "@/lib/agent/clock";
import type { Model, ModelSettings } from "@/lib/domain/model";
import { InputError } from "@/lib/utils/errors";
import { BudgetError, type BudgetKeeper } from "./budget/budget";
import { createBackoff } from "./trials/backoff";

const ATTEMPTS = 2;
const PAUSE_MS = 1_000;
const LONGEST_REPLY_MS = 10 * 60_000;
const THINKING = /^[\s\S]*<\/think>|<think>[\s\S]*$/g;

/** Gives a model's answer, cut off after `most` characters. Throws if the provider fails. */
export type TextGenerator = (prompt: string, most: number) => Promise<string>;

/** A model that is asked for text, and is offered no tools. Throws `BudgetError` if the budget refuses. */
export function createTextGenerator(
  model: Model,
  settings: ModelSettings,
  budget: BudgetKeeper,
  signal: AbortSignal,
): TextGenerator {
  let refusal: string | undefined;
  const limited = budget.limit(model, settings, { onRefusal: (reason) => (refusal = reason) });
  const paced = createBackoff(1).pace(limited, () => {});

  return async (prompt, most) => {
    for (let attempt = 1; ; attempt++) {
      // Small models can repeat themselves forever. The limit is in characters, because a token
      // limit would cut off reasoning models.
      const enough = new AbortController();
      let text = "";
      const reply = await paced.step({
        system: "",
        messages: [{ role: "user", text: prompt }],
        tools: [],
        toolChoice: "auto",
        signal: AbortSignal.any([signal, enough.signal, AbortSignal.timeout(LONGEST_REPLY_MS)]),
        onRequest: () => {},
        onDelta(delta) {
          if (delta.part === "text") text += delta.text;
          if (text.length > most && text.replace(THINKING, "").length > most) enough.abort();
        },
      });
      signal.throwIfAborted();
      if (refusal) throw new BudgetError(refusal);
      const { error } = reply;
      if (!error || enough.signal.aborted) return text.replace(THINKING, "").slice(0, most);
      if (!error.retryable || attempt === ATTEMPTS) throw new InputError(error.message);
      await sleep(systemClock, PAUSE_MS, signal);
    }
  };
}
