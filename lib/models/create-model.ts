import type { Model, ModelSettings } from "@/lib/domain/model";
import type { Access } from "./connection";

/** What a model needs is loaded on its first step, so a command pays only for the one it uses. */
export function createModel(settings: ModelSettings, access: Access): Model {
  let loading: Promise<Model> | undefined;
  return {
    async step(request) {
      loading ??= loadModel(settings, access);
      return (await loading).step(request);
    },
  };
}

async function loadModel(settings: ModelSettings, access: Access): Promise<Model> {
  if (settings.provider === "builtin")
    return (await import("./matcher/matcher")).createMatcher(settings);
  return (await import("./remote-model")).createRemoteModel(settings, access);
}
