import type { Model, ModelSettings } from "@/lib/domain/model";
import type { Host } from "./local/host";
import type { Access } from "./remote/connection";

/** Only a local model needs a `host`. */
type Means = Access & { host?: () => Host };

/** What a model needs is loaded on its first step, so a command pays only for the one it uses. */
export function createModel(settings: ModelSettings, access: Means): Model {
  let loading: Promise<Model> | undefined;
  return {
    async step(request) {
      loading ??= loadModel(settings, access);
      return (await loading).step(request);
    },
  };
}

async function loadModel(settings: ModelSettings, access: Means): Promise<Model> {
  if (settings.provider === "builtin")
    return (await import("./matcher/matcher")).createMatcher(settings);
  if (settings.provider === "local" && access.host)
    return (await import("./local/local-model")).createLocalModel(settings, access.host());
  return (await import("./remote/remote-model")).createRemoteModel(settings, access);
}
