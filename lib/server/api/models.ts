import { z } from "zod";
import { LIMITS } from "@/lib/domain/limits";
import { ModelSettings } from "@/lib/domain/model";
import { parseEmbeddingModel } from "@/lib/models/embedding-model";
import { listModels } from "@/lib/models/list-models";
import { InputError } from "@/lib/utils/errors";
import { startStopwatch } from "@/lib/utils/stopwatch";
import { accessTo, openEmbed, openModel } from "../providers/open-model";
import { operation } from "./operation";

const TEST_MS = 60_000;

export const models = {
  list: operation
    .input(ModelSettings)
    .output(z.array(z.string()))
    .handler(async ({ context, input }) =>
      listModels(...accessTo(input, await context.keyring.keyFor(input))),
    ),

  /** The base URL that this server's environment gives a provider, without its credentials. */
  address: operation
    .input(ModelSettings.pick({ provider: true }))
    .output(z.object({ baseUrl: z.string().optional() }))
    .handler(async ({ context, input }) => {
      const model = { ...input, id: "" };
      const [{ baseUrl }] = accessTo(model, await context.keyring.keyFor(model));
      return { baseUrl };
    }),

  embed: operation
    .input(
      z.object({
        embeddings: z.string(),
        model: ModelSettings,
        texts: z.array(z.string()).max(LIMITS.toolsComparedByMeaning),
      }),
    )
    .output(z.array(z.array(z.number())))
    .handler(async ({ context, input: { embeddings, model, texts } }) => {
      const settings = parseEmbeddingModel(embeddings, model);
      const vectors = await openEmbed(settings, await context.keyring.keyFor(settings))(texts);
      return vectors.map((vector) => Array.from(vector, (value) => Math.round(value * 1e4) / 1e4));
    }),

  /** Sends the model one short message, and throws what went wrong. */
  test: operation
    .input(ModelSettings)
    .output(z.object({ ms: z.number() }))
    .handler(async ({ context, input }) => {
      const model = openModel(input, await context.keyring.keyFor(input));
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
    }),
};
