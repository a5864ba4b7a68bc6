import type { Model, ModelSettings } from "@/lib/domain/model";
import type { RunSetup } from "@/lib/domain/run";
import { createModel } from "@/lib/models/create-model";
import { parseEmbeddingModel } from "@/lib/models/embedding-model";
import { createHost, type Host } from "@/lib/models/local/host";
import { createLibrary, type Library } from "@/lib/models/local/library";
import type { Embed } from "@/lib/similarity/embeddings";
import { type LocalConfig, readLocalConfig } from "../config";
import type { Keyring } from "../keys/keys";
import { outboundFetch } from "../outside/outbound-fetch";

type Local = { library: Library; host: Host };

/** One for the process, since a model is too large to be loaded twice. */
let local: Local | undefined;

export function openLocal({ dataDir, hubUrl, localThreads }: LocalConfig): Local {
  const library = createLibrary({ dataDir, hubUrl, fetch: outboundFetch });
  local = { library, host: createHost(library, localThreads) };
  return local;
}

export function currentLocal(): Local {
  return local ?? openLocal(readLocalConfig());
}

export function openModel(settings: ModelSettings, apiKey: string | undefined): Model {
  return createModel(settings, { apiKey, fetch: outboundFetch, host: () => currentLocal().host });
}

export function openEmbed(settings: ModelSettings, apiKey: string | undefined): Embed {
  let loading: Promise<Embed> | undefined;
  return async (texts) => {
    loading ??= import("@/lib/models/create-embed").then(({ createEmbed }) =>
      createEmbed(settings, { apiKey, fetch: outboundFetch, host: currentLocal().host }),
    );
    return (await loading)(texts);
  };
}

/** For the shortlist of a run, if the user picked an embedding model. */
export function embedFor(
  { guards, model }: Pick<RunSetup, "guards" | "model">,
  keyring: Pick<Keyring, "keyFor">,
): Embed | undefined {
  const { embeddings } = guards.shortlist;
  if (!embeddings) return undefined;
  return async (texts) => {
    const settings = parseEmbeddingModel(embeddings, model);
    return openEmbed(settings, await keyring.keyFor(settings))(texts);
  };
}
