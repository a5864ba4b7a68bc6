import { scopeOf } from "@/lib/domain/mcp-servers";
import type { ModelSettings } from "@/lib/domain/model";
import type { Project } from "@/lib/domain/project";
import { secretNamesIn } from "@/lib/domain/secret-references";
import type { McpServer } from "@/lib/domain/source";
import { keepSecrets } from "../network/keep-secrets";
import { moveHandlerSecrets, moveModelSecrets, moveServerSecrets } from "../network/move-secrets";
import type { SecretStore } from "../network/secrets";

type Store = Pick<SecretStore, "all" | "set">;
const OTHER_MODELS = ["heldModel", "judge", "heldJudge"] as const;
type Addressed = Pick<
  Project,
  "sources" | "toolSettings" | "model" | (typeof OTHER_MODELS)[number]
>;

/** For an exported copy, in which credentials must be replaced by names whether or not they could be stored. */
export const NO_STORE: Store = { all: async () => [], set: async () => {} };

/** A command's secrets are bound to its exact text, so those of `oldScope` follow it when that changes. */
export async function withServerSecretsStored(
  server: McpServer,
  store: Store,
  oldScope = scopeOf(server.address),
): Promise<McpServer> {
  const { address } = await keepSecrets(store, (taken) =>
    moveServerSecrets(server.address, server.name, taken),
  );
  const scope = scopeOf(address);
  const names = secretNamesIn(server.address);
  for (const secret of scope === oldScope ? [] : await store.all()) {
    if (secret.scope === oldScope && names.includes(secret.name))
      await store.set({ ...secret, scope });
  }
  return { ...server, address };
}

export async function withModelSecretsStored(
  model: ModelSettings,
  store: Store,
): Promise<ModelSettings> {
  return (await keepSecrets(store, (taken) => moveModelSecrets(model, taken))).model;
}

/** The project with each credential in an address or a command line moved to the store. */
export async function withSecretsStored<Given extends Addressed>(
  given: Given,
  store: Store,
): Promise<Given> {
  const project = {
    ...given,
    sources: [...given.sources],
    toolSettings: { ...given.toolSettings },
  };
  project.model = await withModelSecretsStored(given.model, store);
  for (const field of OTHER_MODELS) {
    const model = given[field];
    if (model) Object.assign(project, { [field]: await withModelSecretsStored(model, store) });
  }
  for (const [at, source] of given.sources.entries()) {
    if (!source.server) continue;
    project.sources[at] = {
      ...source,
      server: await withServerSecretsStored(source.server, store),
    };
  }
  for (const [id, settings] of Object.entries(given.toolSettings)) {
    const typed = settings.handler;
    if (typed?.kind !== "http") continue;
    const { handler } = await keepSecrets(store, (taken) => moveHandlerSecrets(typed, taken));
    project.toolSettings[id] = { ...settings, handler };
  }
  return project;
}
