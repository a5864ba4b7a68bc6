import { type ReactNode, useEffect, useState } from "react";
import { deleteRuns, previewDeletion } from "@/app/actions/deletions";
import { settled } from "@/components/api/request";
import { useAction } from "@/components/api/use-action";
import { Callout } from "@/components/ui/callout";
import { DeleteDialog } from "@/components/ui/delete-dialog";
import type { Deletion, RunChoice } from "@/lib/domain/insights";
import { plural } from "@/lib/utils/phrases";
import type { Result } from "@/lib/utils/result";

type Props = { projectId: string; choice: RunChoice; onClose: () => void; onDeleted: () => void };

function consequences({ dependents, links, live }: Deletion): string[] {
  return [
    dependents > 0 &&
      `That includes ${plural(dependents, "later run")}: follow-ups and forks cannot be read without what they build on.`,
    links > 0 && `${plural(links, "share link")} will stop working.`,
    live > 0 && `${plural(live, "run")} still going will be stopped.`,
  ].filter((line) => line !== false);
}

export function DeleteRunsDialog({
  projectId,
  choice: given,
  onClose,
  onDeleted,
}: Props): ReactNode {
  const [choice] = useState(given);
  const [preview, setPreview] = useState<Result<Deletion>>();
  const { act, busy, error } = useAction();
  useEffect(() => {
    settled(previewDeletion(projectId, choice)).then(setPreview);
  }, [projectId, choice]);
  const deletion = preview?.ok ? preview.value : undefined;
  const problem = preview?.ok === false ? preview.error : error;

  async function confirm(): Promise<void> {
    const deleted = await act(() => deleteRuns(projectId, choice, deletion?.runs ?? 0));
    if (deleted === undefined) setPreview(await settled(previewDeletion(projectId, choice)));
    else onDeleted();
  }

  return (
    <DeleteDialog
      title={deletion ? `Delete ${plural(deletion.runs, "run")}?` : "Delete runs?"}
      description="The calls leave Insights and the log too."
      busy={busy || !preview}
      disabled={!deletion}
      onDelete={confirm}
      onClose={onClose}
    >
      {deletion &&
        consequences(deletion).map((line) => (
          <Callout key={line} tone="wait" className="not-first:mt-1.5">
            {line}
          </Callout>
        ))}
      {problem && (
        <Callout tone="failure" className="not-first:mt-1.5">
          {problem}
        </Callout>
      )}
    </DeleteDialog>
  );
}
