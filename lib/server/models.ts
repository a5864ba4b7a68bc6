import { InputError } from "@/lib/domain/input-error";
import { ModelSettings } from "@/lib/domain/model";
import { startStopwatch } from "@/lib/domain/stopwatch";
import type { Access } from "@/lib/models/connection";
import { createModel } from "@/lib/models/create-model";
import { listModels } from "@/lib/models/list-models";
import { checkInput } from "./check-input";
import type { Keyring } from "./keys";
import { outboundFetch } from "./outbound-fetch";

const TEST_MS = 60_000;

export type Models = {
  list: (settings: unknown) => Promise<string[]>;
  /** Sends the model one short message, and throws what went wrong. */
  test: (settings: unknown) => Promise<{ ms: number }>;
};

export function createModels(keyring: Keyring): Models {
  async function withAccess(given: unknown): Promise<[ModelSettings, Access]> {
    const settings = checkInput(ModelSettings, given, "The model");
    return [settings, { apiKey: await keyring.keyFor(settings), fetch: outboundFetch }];
  }

  return {
    list: async (settings) => listModels(...(await withAccess(settings))),

    async test(settings) {
      const model = createModel(...(await withAccess(settings)));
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
