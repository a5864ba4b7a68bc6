import { confusablePairs } from "@/lib/similarity/confusable";
import { listed, named } from "@/lib/utils/phrases";
import { isReadVerb, isVerb, meaningOf } from "../meanings";
import { crossReferenced } from "../mentions";
import type { Report, Rule } from "../rule";
import type { Tool } from "../toolset";
import { DIRECTIONS, PADDING } from "../vocabulary";

const OVERLAPS_FROM = 0.4;

export const descriptionOverlap: Rule = {
  id: "description-overlap",
  why: "Tools that are described in the same words are confused more often than others, though most never are.",
  howToFix: "Say when to use which: name the other tool, and the questions that belong to it.",
  check({ tools }) {
    const byId = new Map(tools.map((tool) => [tool.id, tool]));
    const reported = new Set<Tool>();
    const reports: Report[] = [];
    // Shared parameters are no fault of the descriptions.
    const withoutSchemas = tools.map((tool) => ({ ...tool, inputSchema: {} }));
    for (const pair of confusablePairs(withoutSchemas, { from: OVERLAPS_FROM })) {
      const [a, b] = [byId.get(pair.a), byId.get(pair.b)];
      // Pairs come closest first, and each tool's closest is enough.
      if (!a || !b || (reported.has(a) && reported.has(b))) continue;
      if (a.substance === "missing" || b.substance === "missing") continue;
      if (a.description === b.description || isFamily(a, b) || crossReferenced([a, b])) continue;
      reported.add(a).add(b);
      const shared = listed(pair.sharedWords.map((word) => `"${word}"`));
      reports.push({
        severity: "note",
        tools: [a, b],
        message: `${named([a, b])} overlap: both speak of ${shared}.`,
      });
    }
    return reports;
  },
};

/** Alike on purpose: the names differ by an action, a direction, or by a thing that the descriptions confirm. */
function isFamily(a: Tool, b: Tool): boolean {
  const [onlyA, onlyB] = [ownWords(a, b), ownWords(b, a)];
  if (onlyA.length + onlyB.length === 0) return a.words.some((word) => DIRECTIONS.has(word));
  if (onlyA.join() === `un${onlyB}` || onlyB.join() === `un${onlyA}`) return true;
  const [verbA, verbB] = [onlyA.find(isVerb), onlyB.find(isVerb)];
  if (verbA && verbB) {
    const bothRead = isReadVerb(verbA) && isReadVerb(verbB);
    if (!bothRead || (a.substance !== "vague" && b.substance !== "vague")) return true;
  }
  const confirms = (tool: Tool, other: Tool, own: string[]): boolean =>
    own.some((word) => !isReadVerb(word) && tool.described.has(word) && !other.described.has(word));
  return confirms(a, b, onlyA) || confirms(b, a, onlyB);
}

function ownWords(tool: Tool, other: Tool): string[] {
  return tool.singularWords.filter(
    (word) =>
      !PADDING.has(word) && !other.singularWords.some((one) => meaningOf(one) === meaningOf(word)),
  );
}
