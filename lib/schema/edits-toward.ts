import type { Edit } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";
import { stringifyJson } from "@/lib/utils/json";
import { parametersOf } from "./parameters";

/** An edit, with what it changes as people read it. */
export type Change = { edit: Edit; subject: string; was: string; text: string };

function changesOf(mine: ToolSpec, theirs: ToolSpec): Change[] {
  const { id: toolId, name } = mine;
  const described = new Map(
    parametersOf(theirs.inputSchema).map(({ path, description }) => [
      stringifyJson(path),
      description,
    ]),
  );
  const ofParameters = parametersOf(mine.inputSchema).map(({ path, description: was }): Change => {
    const text = described.get(stringifyJson(path)) ?? "";
    const edit: Edit = { kind: "describe-parameter", toolId, path, was, text };
    return { edit, subject: [name, ...path].join("."), was, text };
  });
  const { description: was } = mine;
  const { description: text } = theirs;
  const changes: Change[] = [
    {
      edit: { kind: "rename", toolId, name: theirs.name },
      subject: `The name of ${name}`,
      was: name,
      text: theirs.name,
    },
    { edit: { kind: "describe", toolId, was, text }, subject: name, was, text },
    ...ofParameters,
  ];
  // A transcript often has no descriptions, which is no reason to delete one.
  return changes.filter((change) => change.text !== "" && change.text !== change.was);
}

/**
 * The edits that give my tools the names and descriptions of theirs, and the names that only they
 * have. In a fork without source, a tool's id is the name that it was shared under.
 */
export function editsToward(
  mine: ToolSpec[],
  theirs: ToolSpec[],
): { changes: Change[]; unmatched: string[] } {
  const own = new Map([
    ...mine.map((tool) => [tool.name, tool] as const),
    ...mine.map((tool) => [tool.id, tool] as const),
  ]);
  const changes: Change[] = [];
  const unmatched: string[] = [];
  const taken = new Set<ToolSpec>();
  for (const tool of theirs) {
    const match = own.get(tool.id) ?? own.get(tool.name);
    if (!match || taken.has(match)) {
      unmatched.push(tool.name);
      continue;
    }
    taken.add(match);
    changes.push(...changesOf(match, tool));
  }
  return { changes, unmatched };
}
