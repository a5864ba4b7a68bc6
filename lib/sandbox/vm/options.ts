import type { JsonObject } from "@/lib/domain/json";
import type { DefinedTool } from "./definitions";
import { attempt } from "./missing";
import { toJson } from "./to-json";

/** The members of a definition, beside those of `TOOL_KEYS`, that some SDK sends to a provider. */
const SENT_MEMBER =
  /^(input_?examples|strict|defer_?loading|cache_?control|allowed_?callers|eager_?input_?streaming|behavior|provider(Options|Data)|extras)$/i;

/** The OpenAI SDK's helpers, which always send `strict: true`. */
const STRICT_HELPERS = /^zod(Responses)?Function$/;

/** Those members as JSON. One that cannot be evaluated is reported, and the tool loads without it. */
export function optionsOf(
  { config, site }: Pick<DefinedTool, "config"> & Partial<Pick<DefinedTool, "site">>,
  onError: (key: string, error: unknown) => void,
): JsonObject {
  const options: JsonObject = STRICT_HELPERS.test(site?.callee ?? "") ? { strict: true } : {};
  for (const key of Object.keys(config).filter((each) => SENT_MEMBER.test(each))) {
    const read = attempt(() => toJson(config[key]));
    if ("error" in read) onError(key, read.error);
    else options[key] = read.value;
  }
  return options;
}
