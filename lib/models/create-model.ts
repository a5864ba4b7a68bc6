import type { Model, ModelSettings } from "@/lib/domain/model";
import type { LocalRunner } from "./local/host";
import type { ModelAuth } from "./remote/connection";

/** Only a local model needs a `host`. */
type ModelOptions = ModelAuth & { host?: () => LocalRunner };

/** A model's code is imported on its first step, so a command loads only the one that it uses. */
export function createModel(settings: ModelSettings, options: ModelOptions): Model {
  let loading: Promise<Model> | undefined;
  return {
    async step(request) {
      loading ??= loadModel(settings, options);
      return (await loading).step(request);
    },
  };
}

async function loadModel(settings: ModelSettings, options: ModelOptions): Promise<Model> {
  if (settings.provider === "builtin")
    return (await import("./matcher/matcher")).createMatcher(settings);
  if (settings.provider === "local" && options.host)
    return (await import("./local/local-model")).createLocalModel(settings, options.host());
  return (await import("./remote/remote-model")).createRemoteModel(settings, options);
}
