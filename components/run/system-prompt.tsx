import type { ReactNode } from "react";
import { useProject, useProjectActions } from "@/components/project/store";
import { Disclosure } from "@/components/ui/disclosure";
import { Textarea } from "@/components/ui/input";
import { activeVariant } from "@/lib/domain/new-project";
import { editedSystem } from "@/lib/schema/apply-variant";

export function SystemPrompt(): ReactNode {
  const own = useProject(({ project }) => project.system);
  const edits = useProject(({ project }) => activeVariant(project).edits);
  const { system } = editedSystem(own, edits);
  const isEdited = system !== own;
  const { update, addEdits } = useProjectActions();

  /** The box shows what the model gets, so with a variant's edit it changes that edit. */
  function write(text: string): void {
    const step = { label: "the change to the system prompt", typing: true };
    if (isEdited) addEdits([{ kind: "system", was: system, text }], step);
    else update((project) => ({ ...project, system: text }), step);
  }

  return (
    <Disclosure
      className="shrink-0 border-b px-3 py-0.5 open:pb-3"
      summary={
        <>
          <span className="shrink-0">System prompt{isEdited && " of this variant"}</span>
          <span aria-hidden className="ml-1 truncate in-open:hidden font-normal text-faint">
            {system.slice(0, 200) || "none"}
          </span>
        </>
      }
    >
      <Textarea
        aria-label="System prompt"
        placeholder="Instructions that the model reads before every question"
        value={system}
        onChange={({ target }) => write(target.value)}
        className="max-h-48 min-h-16"
      />
    </Disclosure>
  );
}
