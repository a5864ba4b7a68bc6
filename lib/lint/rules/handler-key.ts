import { distance } from "fastest-levenshtein";
import { offeredById } from "@/lib/domain/tool-ids";
import { wordsOf } from "@/lib/similarity/words";
import { code } from "@/lib/utils/phrases";
import { meaningOf } from "../meanings";
import { lettersKey, unorderedKey } from "../name-keys";
import type { Report, Rule } from "../rule";
import type { Tool } from "../toolset";
import { singular } from "../vocabulary";

export const handlerKey: Rule = {
  id: "handler-key",
  why: "The model calls the tool by its declared name, the lookup finds nothing, and it looks as if the model had invented the tool.",
  howToFix: "Spell the key exactly as the tool's name, or remove a handler that is no longer used.",
  check({ tools, code: { dispatchers, definedNames } }) {
    // The code knows tools by their names in the source, whatever edits lie over them.
    const byId = offeredById(tools);
    const isTool = (name: string): boolean => byId.has(name) || definedNames.has(name);
    const handled = new Set(dispatchers.flatMap(({ keys }) => keys.map(({ name }) => name)));
    const unhandled = [...byId].filter(([id]) => !handled.has(id));

    return dispatchers.flatMap(({ keys }): Report[] => {
      const strays = keys
        .filter(({ name }) => !isTool(name))
        .map((key) => ({ ...key, meant: closest(key.name, unhandled) }));
      const recognised = keys.length - strays.filter(({ meant }) => !meant).length;
      // Where most keys have nothing to do with tools, the code is picking something else.
      if (recognised * 2 < keys.length) return [];
      return strays.map(({ name, place, meant }) => ({
        severity: meant ? "error" : "warning",
        tools: meant ? [meant[1]] : [],
        message: `The handler key ${code(name)} matches no tool${meant ? `, so ${code(meant[0])} has no handler` : ""}.`,
        places: [place],
      }));
    });
  },
};

function closest(key: string, candidates: [string, Tool][]): [string, Tool] | undefined {
  const [letters, meaning] = [lettersKey({ name: key }), meaningKey(key)];
  const slips = letters.length >= 8 ? 1 : 0;
  return (
    candidates.find(([name]) => lettersKey({ name }) === letters) ??
    candidates.find(([, tool]) => unorderedKey(tool.singularWords.map(meaningOf)) === meaning) ??
    candidates.find(([name]) => distance(lettersKey({ name }), letters) <= slips)
  );
}

function meaningKey(name: string): string {
  return unorderedKey(wordsOf(name).map(singular).map(meaningOf));
}
