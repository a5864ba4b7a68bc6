import { parametersOf } from "@/lib/schema/parameters";
import { code, named } from "@/lib/utils/phrases";
import { canonicalWord, isVerb } from "../canonical-words";
import { mergeFix } from "../fixes/merge";
import { takenNames } from "../fixes/pair-fixes";
import { groupsSharingKey } from "../groups";
import type { LintRule, RuleReport } from "../rule";
import type { LintTool } from "../toolset";
import { DIRECTIONS } from "../vocabulary";

const MIN_TOOLS = 3;
const MAX_VARYING_WORDS = 2;

/** A name split around the words that vary within a family. */
type Member = { tool: LintTool; before: string[]; value: string[]; after: string[]; key: string };

export const scopeGroup: LintRule = {
  id: "scope-group",
  harm: "mix-up",
  why: "Choosing a value from an enum is easier than choosing among near-identical tools, and costs fewer tokens.",
  howToFix:
    "Merge them into one tool with a `scope` parameter. The handlers keep working behind it.",
  check({ tools }) {
    const names = takenNames(tools);
    const merged = new Set<LintTool>();
    return groupsSharingKey(tools.flatMap(membersOf), ({ key }) => [key])
      .sort((a, b) => b.length - a.length || sharedLength(b) - sharedLength(a))
      .flatMap((group): RuleReport[] => {
        const members = group.filter(({ tool }) => !merged.has(tool));
        const values = new Set(members.map(({ value }) => value.map(canonicalWord).join()));
        if (members.length < MIN_TOOLS || values.size < members.length) return [];
        const family = members.map(({ tool }) => tool);
        for (const tool of family) merged.add(tool);
        const { before = [], after = [] } = members[0] ?? {};
        const { name, parameter, ...fix } = mergeFix(members, [...before, ...after], names);
        names.add(name);
        return [
          {
            severity: "note",
            tools: family,
            message: `${named(family)} take the same parameters and could be one tool with a ${code(parameter)}.`,
            fix,
          },
        ];
      });
  },
};

/** The action must be what the family shares: `create_issue` and `delete_issue` stay apart. */
function membersOf(tool: LintTool): Member[] {
  if (tool.merged || !tool.words.some(isVerb)) return [];
  const { effect, needsApproval } = tool.settings ?? {};
  const parameters = parametersOf(tool.inputSchema).map(({ path, type }) => `${path} ${type}`);
  const signature = [tool.place.sourceId, effect, needsApproval, parameters.sort()].join("\n");
  const members: Member[] = [];
  for (let length = 1; length <= MAX_VARYING_WORDS; length++) {
    for (let at = 0; at + length <= tool.words.length; at++) {
      const [before, after] = [tool.words.slice(0, at), tool.words.slice(at + length)];
      const value = tool.words.slice(at, at + length);
      if (value.some((word) => isVerb(word) || DIRECTIONS.has(word) || /^\d/.test(word))) continue;
      // A verb alone makes a family only of simple names that are asked in the same way.
      if (before.length + after.length === 1 && (length > 1 || parameters.length === 0)) continue;
      members.push({ tool, before, value, after, key: `${before}*${after}\n${signature}` });
    }
  }
  return members;
}

function sharedLength([first]: Member[]): number {
  return first ? first.before.length + first.after.length : 0;
}
