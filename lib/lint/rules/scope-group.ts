import type { Edit } from "@/lib/domain/edit";
import { parametersOf } from "@/lib/schema/parameters";
import { code, named } from "@/lib/utils/phrases";
import { canonicalWord, isVerb } from "../canonical-words";
import { conventionOf, formatName } from "../conventions";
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
  why: "Choosing a value from an enum is easier than choosing among near-identical tools, and costs fewer tokens.",
  howToFix:
    "Merge them into one tool with a `scope` parameter. The handlers keep working behind it.",
  check({ tools }) {
    const names = new Set(tools.flatMap(({ id, name }) => [id, name]));
    const merged = new Set<LintTool>();
    return groupsSharingKey(tools.flatMap(membersOf), ({ key }) => [key])
      .sort((a, b) => b.length - a.length || sharedLength(b) - sharedLength(a))
      .flatMap((group): RuleReport[] => {
        const members = group.filter(({ tool }) => !merged.has(tool));
        const values = new Set(members.map(({ value }) => value.map(canonicalWord).join()));
        if (members.length < MIN_TOOLS || values.size < members.length) return [];
        const family = members.map(({ tool }) => tool);
        for (const tool of family) merged.add(tool);
        const edit = mergeOf(members, names);
        names.add(edit.name);
        return [
          {
            severity: "note",
            tools: family,
            message: `${named(family)} take the same parameters and could be one tool with a ${code(edit.parameter)}.`,
            fix: { label: `Merge into ${edit.name}`, edits: [edit] },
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

function mergeOf(members: Member[], taken: Set<string>): Extract<Edit, { kind: "merge" }> {
  const { tool, before, after } = members[0] as Member;
  const convention = conventionOf(tool.name) ?? "snake_case";
  const shared = [...before, ...after];
  if (DIRECTIONS.has(shared.at(-1) ?? "")) shared.pop();
  let words = shared.length > 1 ? shared : [...shared, "by", "scope"];
  while (taken.has(formatName(words, convention))) words = [...words, "scoped"];

  const inUse = new Set(parametersOf(tool.inputSchema).map(({ path }) => path[0]));
  let parameter = "scope";
  while (inUse.has(parameter)) parameter = `tool_${parameter}`;

  const branches = members.map(({ tool, value }) => ({ value: value.join("_"), toolId: tool.id }));
  // Each original's own description moves to the parameter.
  const phrases = members.map(({ tool }) => tool.words.join(" "));
  return {
    kind: "merge",
    name: formatName(words, convention),
    description: `Use it to do one of these, chosen by ${parameter}: ${phrases.join("; ")}.`,
    parameter,
    branches,
  };
}
