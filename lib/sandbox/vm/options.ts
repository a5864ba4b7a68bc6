import type { JsonObject } from "@/lib/domain/json";
import type { DefinedTool } from "./definitions";
import { attempt } from "./missing";
import { toJson } from "./to-json";

/** The members of a definition, beside those of `TOOL_KEYS`, that some SDK sends to a provider. */
const SENT_MEMBER =
  /^(input_?examples|strict|defer_?loading|cache_?control|allowed_?callers|eager_?input_?streaming|behavior|provider(Options|Data)|extras)$/i;

/** The OpenAI SDK's helpers and the Agents SDK's `tool()` send `strict: true` unasked. */
function isStrictByDefault(site: DefinedTool["site"] | undefined): boolean {
  const { callee = "", calleeFrom = "" } = site ?? {};
  return /^zod(Responses)?Function$/.test(callee) || calleeFrom.startsWith("@openai/agents");
}

/** Those members as JSON. One that cannot be evaluated is reported, and the tool loads without it. */
export function optionsOf(
  { config, site }: Pick<DefinedTool, "config"> & Partial<Pick<DefinedTool, "site">>,
  onError: (key: string, error: unknown) => void,
): JsonObject {
  const options: JsonObject = isStrictByDefault(site) ? { strict: true } : {};
  for (const key of Object.keys(config).filter((each) => SENT_MEMBER.test(each))) {
    const read = attempt(() => toJson(config[key]));
    if ("error" in read) onError(key, read.error);
    else if (read.value !== null) options[key] = read.value;
  }
  return options;
}
