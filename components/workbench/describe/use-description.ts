import { useProject } from "@/components/project/store";
import type { Edit } from "@/lib/domain/edit";
import { stringifyJson } from "@/lib/utils/json";
import type { ToolRow } from "../tools/tool-rows";

type TextEdit = Extract<Edit, { toolId: string; was: string }>;

type Description = {
  /** The edit that currently applies. */
  edit?: TextEdit;
  /** Typing would overwrite an edit that is in conflict, or go to a tool that is not offered. */
  readOnly: boolean;
  write: (text: string) => void;
};

/** A tool's description, or with a `path` one of its parameters'. `was` is its present text. */
export function useDescription(row: ToolRow, was: string, path?: string[]): Description {
  const addEdits = useProject((state) => state.addEdits);
  const isOurs = (edit: Edit): edit is TextEdit =>
    "was" in edit &&
    "toolId" in edit &&
    edit.toolId === row.id &&
    stringifyJson("path" in edit ? edit.path : undefined) === stringifyJson(path);
  const inConflict = useProject(({ analysis }) =>
    analysis.conflicts.some(({ edit }) => isOurs(edit)),
  );
  const readOnly = inConflict || row.disabled;

  function write(text: string): void {
    const change = { toolId: row.id, was, text };
    addEdits(
      [path ? { kind: "describe-parameter", path, ...change } : { kind: "describe", ...change }],
      {
        label: `the description of ${path?.join(".") ?? row.name}`,
        typing: true,
      },
    );
  }

  return { edit: readOnly ? undefined : row.edits.find(isOurs), readOnly, write };
}
