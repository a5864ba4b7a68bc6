import { distance } from "fastest-levenshtein";
import { offeredById } from "@/lib/domain/tool-ids";
import { wordsOf } from "@/lib/similarity/words";
import { code } from "@/lib/utils/phrases";
import { canonicalWord } from "../canonical-words";
import { normalizedKey, unorderedKey } from "../name-keys";
import type { LintRule, RuleReport } from "../rule";
import type { LintTool } from "../toolset";
import { singular } from "../vocabulary";

export const handlerKey: LintRule = {
  id: "handler-key",
  why: "The model calls the tool by its declared name, the lookup finds nothing, and it looks as if the model had invented the tool.",
  howToFix: "Spell the key exactly as the tool's name, or remove a handler that is no longer used.",
  check({ tools, code: { dispatchers, definedNames }, isIncomplete }) {
    // The code knows tools by their names in the source, even if an edit renames them.
    const byId = offeredById(tools);
    const isTool = (name: string): boolean => byId.has(name) || definedNames.has(name);
    const handled = new Set(dispatchers.flat().map(({ name }) => name));
    const unhandled = [...byId].filter(([id]) => !handled.has(id));

    return dispatchers.flatMap((keys): RuleReport[] => {
      const unknownKeys = keys
        .filter(({ name }) => !isTool(name))
        .map((key) => ({ ...key, intended: closest(key.name, unhandled) }));
      const recognised = keys.length - unknownKeys.filter(({ intended }) => !intended).length;
      // Where most keys have nothing to do with tools, the code is picking something else.
      if (recognised * 2 < keys.length) return [];
      const sure = unknownKeys.filter(({ intended }) => intended || !isIncomplete);
      return sure.map(({ name, place, intended }) => ({
        subjects: [name],
        severity: intended ? "error" : "warning",
        tools: intended ? [intended[1]] : [],
        message: `The handler key ${code(name)} matches no tool${intended ? `, so ${code(intended[0])} has no handler` : ""}.`,
        places: [place],
      }));
    });
  },
};

function closest(key: string, candidates: [string, LintTool][]): [string, LintTool] | undefined {
  const [letters, meaning] = [normalizedKey({ name: key }), meaningKey(key)];
  const maxEdits = letters.length >= 8 ? 1 : 0;
  return (
    candidates.find(([name]) => normalizedKey({ name }) === letters) ??
    candidates.find(
      ([, tool]) => unorderedKey(tool.singularWords.map(canonicalWord)) === meaning,
    ) ??
    candidates.find(([name]) => distance(normalizedKey({ name }), letters) <= maxEdits)
  );
}

function meaningKey(name: string): string {
  return unorderedKey(wordsOf(name).map(singular).map(canonicalWord));
}
