// A promptfoo configuration has its tools under each provider, and often the same ones under several.

import type { Json } from "@/lib/domain/json";
import { isObject, valueAt } from "@/lib/utils/json";

/** `list` holds the tools or names their file. `steps` lead to it from the configuration. */
export type ProviderTools = { provider: Json; steps: string[]; list: Json };

/** Gives nothing unless this is a configuration of promptfoo's. */
export function toolsOfProviders(config: Json | undefined): ProviderTools[] | undefined {
  if (!isObject(config) || config.tools || !(config.prompts ?? config.tests)) return undefined;
  const key = ["providers", "targets"].find((each) => config[each]);
  if (!key) return undefined;
  const providers = config[key];
  return (Array.isArray(providers) ? providers : []).flatMap((provider, at) => {
    // The older form has the provider's id as a key.
    const [id = ""] = isObject(provider) && !provider.config ? Object.keys(provider) : [];
    const steps = [...(id ? [id] : []), "config"];
    const field = ["tools", "functions"].find((each) => valueAt(provider, ...steps, each));
    const list = field && valueAt(provider, ...steps, field);
    if (!field || !list) return [];
    const own = (id && valueAt(provider, id)) || provider;
    return { provider: own, steps: [key, String(at), ...steps, field], list };
  });
}
