import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import type { Edit } from "@/lib/domain/edit";
import { subjectOf } from "@/lib/domain/edited-tool";
import { activeVariant } from "@/lib/domain/new-project";
import { editedSystem } from "@/lib/schema/apply-variant";
import { descriptionAt } from "@/lib/schema/edits";

type Props = { edits: Edit[]; label: string; onKept: (toolId?: string) => void };

/** Adds edits of texts to the active variant, if the project still has the texts that the run had. */
export function KeepEdits({ edits, label, onKept }: Props): ReactNode {
  const tools = useProject(({ analysis }) => analysis.edited);
  const project = useProject((state) => state.project);
  const { addEdits } = useProjectActions();

  function textNow(edit: Edit): string | undefined {
    if (edit.kind === "system")
      return editedSystem(project.system, activeVariant(project).edits).system;
    const tool = tools.find(({ id }) => "toolId" in edit && id === edit.toolId);
    return tool && descriptionAt(tool, "path" in edit ? edit.path : []);
  }

  if (edits.every((edit) => "text" in edit && edit.text === textNow(edit))) {
    return (
      <p role="status" className="flex items-center gap-1 text-success text-xs">
        <Check /> Kept in “{activeVariant(project).name}”
      </p>
    );
  }
  return edits.every((edit) => "was" in edit && edit.was === textNow(edit)) ? (
    <Button
      size="sm"
      variant="primary"
      onClick={() => {
        addEdits(edits);
        onKept(edits.map(subjectOf).find(Boolean));
      }}
    >
      {label}
    </Button>
  ) : (
    <p className="text-muted text-xs">The project's text is no longer the one in this run.</p>
  );
}
