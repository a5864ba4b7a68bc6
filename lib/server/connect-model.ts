import type { Model, ModelSettings } from "@/lib/domain/model";
import { createModel } from "@/lib/models/create-model";
import { maskSecrets, maskValue } from "@/lib/trace/share-mask";
import { outboundFetch } from "./outbound-fetch";

/** A model that holds its key, and keeps it out of its replies: some servers quote it in errors. */
export function connectModel(settings: ModelSettings, apiKey: string | undefined): Model {
  const model = createModel(settings, { apiKey, fetch: outboundFetch });
  if (!apiKey) return model;
  const mask = maskSecrets([apiKey]);
  return {
    async step(request) {
      const reply = await model.step(request);
      return { ...reply, error: maskValue(reply.error, mask) };
    },
  };
}
