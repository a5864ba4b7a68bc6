import { z } from "zod";
import { LIMITS } from "@/lib/domain/limits";
import { ModelSettings } from "@/lib/domain/model";
import { parseEmbeddingModel } from "@/lib/models/embedding-model";
import { listModels } from "@/lib/models/list-models";
import { InputError } from "@/lib/utils/errors";
import { startStopwatch } from "@/lib/utils/stopwatch";
import { checkInput } from "../check-input";
import type { Keyring } from "../keys/keys";
import { accessTo, openEmbed, openModel } from "./open-model";

const TEST_MS = 60_000;

const ToEmbed = z.object({
  embeddings: z.string(),
  model: ModelSettings,
  texts: z.array(z.string()).max(LIMITS.toolsComparedByMeaning),
});

export type Models = {
  list: (settings: unknown) => Promise<string[]>;
  /** Sends the model one short message, and throws what went wrong. */
  test: (settings: unknown) => Promise<{ ms: number }>;
  embed: (request: unknown) => Promise<number[][]>;
};

export function createModels(keyring: Keyring): Models {
  return {
    async list(given) {
      const settings = checkInput(ModelSettings, given, "The model");
      return listModels(...accessTo(settings, await keyring.keyFor(settings)));
    },

    async embed(request) {
      const { embeddings, model, texts } = checkInput(ToEmbed, request, "The request");
      const settings = parseEmbeddingModel(embeddings, model);
      const vectors = await openEmbed(settings, await keyring.keyFor(settings))(texts);
      return vectors.map((vector) => Array.from(vector, (value) => Math.round(value * 1e4) / 1e4));
    },

    async test(settings) {
      const chosen = checkInput(ModelSettings, settings, "The model");
      const model = openModel(chosen, await keyring.keyFor(chosen));
      const elapsed = startStopwatch();
      const signal = AbortSignal.timeout(TEST_MS);
      const { error } = await model.step({
        system: "",
        messages: [{ role: "user", text: "Reply with one word." }],
        tools: [],
        toolChoice: "auto",
        signal,
        onRequest: () => {},
        onDelta: () => {},
      });
      if (signal.aborted) throw new InputError(`No answer came in ${TEST_MS / 1000} seconds.`);
      if (error) throw new InputError(error.message);
      return { ms: Math.round(elapsed()) };
    },
  };
}
