import type { Model, ModelSettings } from "@/lib/domain/model";
import type { RunSetup } from "@/lib/domain/run";
import { createModel } from "@/lib/models/create-model";
import { parseEmbeddingModel } from "@/lib/models/embedding-model";
import { createLocalRunner, type LocalRunner } from "@/lib/models/local/host";
import { createModelLibrary, type ModelLibrary } from "@/lib/models/local/library";
import type { ModelAuth } from "@/lib/models/remote/connection";
import type { Embed } from "@/lib/similarity/embeddings";
import { type LocalConfig, readLocalConfig } from "../config";
import type { Keyring, ModelKey } from "../keys/keys";
import { moveModelSecrets } from "../network/move-secrets";
import { outboundFetch } from "../network/outbound-fetch";

type Local = { library: ModelLibrary; host: LocalRunner };

/** One for the process, since a model is too large to be loaded twice. */
let local: Local | undefined;

export function openLocal({ dataDir, hubUrl, localThreads }: LocalConfig): Local {
  const library = createModelLibrary({ dataDir, hubUrl, fetch: outboundFetch });
  local = { library, host: createLocalRunner(library, localThreads) };
  return local;
}

export function currentLocal(): Local {
  return local ?? openLocal(readLocalConfig());
}

/** Credentials that are still written in the base URL are removed from it here, so that no error quotes them. */
export function accessTo(given: ModelSettings, key: ModelKey): [ModelSettings, ModelAuth] {
  const access = typeof key === "object" ? key : { apiKey: key };
  const { baseUrl = given.baseUrl, urlSecrets: stored = [], ...credentials } = access;
  const { model, secrets } = moveModelSecrets({ ...given, baseUrl }, []);
  const urlSecrets = new Map([...stored, ...secrets].map(({ name, value }) => [name, value]));
  return [model, { ...credentials, urlSecrets, fetch: outboundFetch }];
}

export function openModel(given: ModelSettings, key: ModelKey): Model {
  const [settings, access] = accessTo(given, key);
  return createModel(settings, { ...access, host: () => currentLocal().host });
}

export function openEmbed(given: ModelSettings, key: ModelKey): Embed {
  const [settings, access] = accessTo(given, key);
  let loading: Promise<Embed> | undefined;
  return async (texts) => {
    loading ??= import("@/lib/models/create-embed").then(({ createEmbed }) =>
      createEmbed(settings, { ...access, host: currentLocal().host }),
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
