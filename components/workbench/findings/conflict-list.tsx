"use client";

import type { ReactNode } from "react";
import { withActiveEdits, withoutEdit } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import type { Conflict, Edit } from "@/lib/domain/edit";
import { subjectOf } from "@/lib/domain/edited-tool";
import type { ToolSpec } from "@/lib/domain/tool";
import { descriptionAt, withEdit } from "@/lib/schema/edits";
import { stringifyJson } from "@/lib/utils/json";

/** The same edit, based on the source's current text, if the tool or parameter still exists. */
function renewed(edit: Edit, tool: ToolSpec | undefined): Edit | undefined {
  if (!tool || !("was" in edit)) return undefined;
  const was = descriptionAt(tool, "path" in edit ? edit.path : undefined);
  return was === undefined ? undefined : { ...edit, was };
}

function ConflictCallout({ edit, message }: Conflict): ReactNode {
  const { update } = useProjectActions();
  const tool = useProject(({ analysis }) =>
    analysis.edited.find(({ id }) => id === subjectOf(edit)),
  );
  const system = useProject(({ project }) => project.system);
  const kept = edit.kind === "system" ? { ...edit, was: system } : renewed(edit, tool);

  function keep(renewal: Edit): void {
    const add = (edits: Edit[]): Edit[] => withEdit(edits, renewal);
    const step = { label: "keeping the edit" };
    update((project) => withActiveEdits(withoutEdit(project, edit), add), step);
  }

  return (
    <Callout
      tone="wait"
      action={
        <>
          {kept && (
            <Button size="sm" onClick={() => keep(kept)}>
              Keep my text
            </Button>
          )}
          <Button
            size="sm"
            onClick={() =>
              update((project) => withoutEdit(project, edit), { label: "discarding the edit" })
            }
          >
            Discard the edit
          </Button>
        </>
      }
      message={message}
    >
      {"text" in edit && <p className="mt-1 text-muted text-xs">Your text: {edit.text}</p>}
    </Callout>
  );
}

export function ConflictList({ toolId }: { toolId?: string }): ReactNode {
  const conflicts = useProject(({ analysis }) => analysis.conflicts);
  return conflicts
    .filter(({ edit }) => !toolId || (subjectOf(edit) ?? toolId) === toolId)
    .map((conflict) => <ConflictCallout key={stringifyJson(conflict.edit)} {...conflict} />);
}
