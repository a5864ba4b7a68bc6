import type { ReactNode } from "react";
import { withActiveEdits } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Textarea } from "@/components/ui/input";
import { editedInstructions, isEditOfServer } from "@/lib/domain/mcp-instructions";
import { activeVariant } from "@/lib/domain/new-project";
import type { McpServer } from "@/lib/domain/source";

/** What a server adds to the system prompt. A change is an edit of the active variant, so it can be tested. */
export function ServerInstructions({ server }: { server: McpServer }): ReactNode {
  const { name, instructions: given = "" } = server;
  const text = useProject(({ project }) =>
    editedInstructions(server, activeVariant(project).edits),
  );
  const { update } = useProjectActions();
  const isEdited = text !== given;

  function write(instructions: string): void {
    const added =
      instructions === given ? [] : [{ kind: "instructions" as const, server: name, instructions }];
    update(
      (project) =>
        withActiveEdits(project, (edits) => [
          ...edits.filter((edit) => !isEditOfServer(edit, server)),
          ...added,
        ]),
      { label: `the instructions of ${name}`, typing: true },
    );
  }

  return (
    <Disclosure summary={`Instructions${isEdited ? ", edited" : text ? "" : ": none"}`}>
      <Textarea
        aria-label={`Instructions of ${name}`}
        value={text}
        onChange={({ target }) => write(target.value)}
        className="max-h-48 min-h-16"
      />
      <div className="flex min-h-7 items-center justify-between gap-2">
        <p className="text-faint text-xs">The model reads them after the system prompt.</p>
        {isEdited && (
          <Button variant="ghost" size="sm" onClick={() => write(given)}>
            Revert
          </Button>
        )}
      </div>
    </Disclosure>
  );
}
