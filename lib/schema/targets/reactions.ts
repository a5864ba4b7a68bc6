import type { SchemaChange } from "./conversion-state";
import { DIALECTS } from "./dialects";
import { findFeature, type PatternFeature } from "./patterns";
import type { Target } from "./target";

const AT_ROOT = /^(not|enum|const|properties)$/;
const OPENAI = /^propertyNames$/;
const OPENAI_STRICT =
  /^(oneOf|allOf|anyOf|not|if|then|else|enum|const|format|required|contains|uniqueItems|propertyNames|(additional|pattern|min|max)Properties|(dependent|unevaluated|content)\w+)$/;
/** These two refuse every keyword that they do not know. The exceptions are ours to change, or have rules of their own. */
const ANTHROPIC_STRICT = /^(?!(name|\$ref|required|items|prefixItems)$)/;
const GEMINI_PARAMETERS = /^(?!(name|required|items|prefixItems)$)/;

const REFUSED: Partial<Record<Target, RegExp>> = {
  openai: OPENAI,
  "openai-responses": OPENAI,
  "openai-strict": OPENAI_STRICT,
  "openai-responses-strict": OPENAI_STRICT,
  "anthropic-strict": ANTHROPIC_STRICT,
  "gemini-parameters": GEMINI_PARAMETERS,
};
/** Ollama takes these, and drops them with all that they hold. */
const DROPPED_BY_OLLAMA = /^(\$ref|allOf|oneOf|const)$/;

/** What a target does with a schema that is sent to it without this change. */
export function reactionTo(
  { keyword, path }: SchemaChange,
  target: Target,
): "refuses" | "drops" | undefined {
  if (target === "ollama") {
    return DROPPED_BY_OLLAMA.test(keyword) && !path.includes("[]") ? "drops" : undefined;
  }
  const atRoot = path === "" && target.startsWith("openai") && AT_ROOT.test(keyword);
  return atRoot || REFUSED[target]?.test(keyword) ? "refuses" : undefined;
}

/** The part of a pattern for which a hosted provider refuses the request. */
export function refusedInPattern(pattern: string, target: Target): PatternFeature | undefined {
  // Recent builds of llama.cpp take a pattern that they cannot compile, and do not enforce it.
  if (target === "mcp" || target === "llamacpp") return undefined;
  return findFeature(pattern, DIALECTS[target].refusedInPatterns);
}
