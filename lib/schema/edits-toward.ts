import type { Edit } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";
import { descriptionAt } from "./edits";
import { parametersOf } from "./parameters";

/** An edit, with its subject and its old and new text for display. */
export type EditPreview = { edit: Edit; subject: string; was: string; text: string };

function changesOf(local: ToolSpec, shared: ToolSpec): EditPreview[] {
  const { id: toolId, name } = local;
  const ofParameters = parametersOf(local.inputSchema).map(
    ({ path, description: was }): EditPreview => {
      const text = descriptionAt(shared, path) ?? "";
      const edit: Edit = { kind: "describe-parameter", toolId, path, was, text };
      return { edit, subject: [name, ...path].join("."), was, text };
    },
  );
  const { description: was } = local;
  const { description: text } = shared;
  const changes: EditPreview[] = [
    {
      edit: { kind: "rename", toolId, name: shared.name },
      subject: `The name of ${name}`,
      was: name,
      text: shared.name,
    },
    { edit: { kind: "describe", toolId, was, text }, subject: name, was, text },
    ...ofParameters,
  ];
  // A transcript often has no descriptions, which is no reason to delete one.
  return changes.filter((change) => change.text !== "" && change.text !== change.was);
}

/**
 * The edits that give the local tools the names and descriptions of the shared ones, and the names
 * of the shared tools that have no local match.
 * In a fork without source, a tool's id is the name that it was shared under.
 */
export function editsToward(
  local: ToolSpec[],
  shared: ToolSpec[],
): { changes: EditPreview[]; unmatched: string[] } {
  const localByKey = new Map([
    ...local.map((tool) => [tool.name, tool] as const),
    ...local.map((tool) => [tool.id, tool] as const),
  ]);
  const changes: EditPreview[] = [];
  const unmatched: string[] = [];
  const taken = new Set<ToolSpec>();
  for (const tool of shared) {
    const match = localByKey.get(tool.id) ?? localByKey.get(tool.name);
    if (!match || taken.has(match)) {
      unmatched.push(tool.name);
      continue;
    }
    taken.add(match);
    changes.push(...changesOf(match, tool));
  }
  return { changes, unmatched };
}
