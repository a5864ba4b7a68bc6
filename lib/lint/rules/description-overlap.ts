import { confusablePairs } from "@/lib/similarity/confusable";
import { listed, named } from "@/lib/utils/phrases";
import { canonicalWord, isReadVerb, isVerb } from "../canonical-words";
import { crossReferenced } from "../mentions";
import type { LintRule, RuleReport } from "../rule";
import type { LintTool } from "../toolset";
import { DIRECTIONS, PADDING } from "../vocabulary";

const MIN_SIMILARITY = 0.4;

export const descriptionOverlap: LintRule = {
  id: "description-overlap",
  harm: "mix-up",
  why: "Tools that are described in the same words are confused more often than others, though most never are.",
  howToFix: "Say when to use which: name the other tool, and the questions that it is for.",
  check({ tools }) {
    const byId = new Map(tools.map((tool) => [tool.id, tool]));
    const reported = new Set<LintTool>();
    const reports: RuleReport[] = [];
    // This rule is about descriptions, so shared parameters must not count.
    const withoutSchemas = tools.map((tool) => ({ ...tool, inputSchema: {} }));
    for (const pair of confusablePairs(withoutSchemas, { from: MIN_SIMILARITY })) {
      const [a, b] = [byId.get(pair.a), byId.get(pair.b)];
      // Pairs come closest first, and each tool's closest is enough.
      if (!a || !b || (reported.has(a) && reported.has(b))) continue;
      if (a.quality === "missing" || b.quality === "missing") continue;
      if (a.description === b.description || isFamily(a, b) || crossReferenced([a, b])) continue;
      reported.add(a).add(b);
      const shared = listed(pair.sharedWords.map((word) => `"${word}"`));
      reports.push({
        severity: "note",
        tools: [a, b],
        message: `${named([a, b])} overlap: both mention ${shared}.`,
      });
    }
    return reports;
  },
};

/** Similar on purpose: the names differ by a verb, a direction, or a noun that the descriptions confirm. */
function isFamily(a: LintTool, b: LintTool): boolean {
  const [onlyA, onlyB] = [ownWords(a, b), ownWords(b, a)];
  if (onlyA.length + onlyB.length === 0) return a.words.some((word) => DIRECTIONS.has(word));
  if (onlyA.join() === `un${onlyB}` || onlyB.join() === `un${onlyA}`) return true;
  const [verbA, verbB] = [onlyA.find(isVerb), onlyB.find(isVerb)];
  if (verbA && verbB) {
    const bothRead = isReadVerb(verbA) && isReadVerb(verbB);
    if (!bothRead || (a.quality !== "vague" && b.quality !== "vague")) return true;
  }
  const confirms = (tool: LintTool, other: LintTool, own: string[]): boolean =>
    own.some(
      (word) =>
        !isReadVerb(word) && tool.descriptionWords.has(word) && !other.descriptionWords.has(word),
    );
  return confirms(a, b, onlyA) || confirms(b, a, onlyB);
}

function ownWords(tool: LintTool, other: LintTool): string[] {
  return tool.singularWords.filter(
    (word) =>
      !PADDING.has(word) &&
      !other.singularWords.some((one) => canonicalWord(one) === canonicalWord(word)),
  );
}
