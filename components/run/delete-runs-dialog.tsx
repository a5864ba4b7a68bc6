import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { api, queries } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { DeleteDialog } from "@/components/ui/delete-dialog";
import type { RunChoice } from "@/lib/domain/run";
import type { Outputs } from "@/lib/server/api/router";
import { plural } from "@/lib/utils/phrases";

type Props = { projectId: string; choice: RunChoice; onClose: () => void; onDeleted: () => void };

function consequences({ dependents, links, live }: Outputs["runs"]["previewDeletion"]): string[] {
  return [
    dependents > 0 &&
      `That includes ${plural(dependents, "later run")}: follow-ups and forks cannot be read without what they build on.`,
    links > 0 && `${plural(links, "share link")} will stop working.`,
    live > 0 && `${plural(live, "run")} still going will be stopped.`,
  ].filter((line) => line !== false);
}

export default function DeleteRunsDialog({
  projectId,
  choice: given,
  onClose,
  onDeleted,
}: Props): ReactNode {
  const [choice] = useState(given);
  const input = { projectId, runs: choice };
  const preview = useQuery(queries.runs.previewDeletion.queryOptions({ input }));
  const { run, busy, error } = useOperation();
  const deletion = preview.data;
  const problem = preview.error?.message ?? error;

  async function confirm(): Promise<void> {
    const deleted = await run(() =>
      api.runs.remove({ ...input, confirmedCount: deletion?.runs ?? 0 }),
    );
    if (deleted === undefined) preview.refetch();
    else onDeleted();
  }

  return (
    <DeleteDialog
      title={deletion ? `Delete ${plural(deletion.runs, "run")}?` : "Delete runs?"}
      description="Their calls are also removed from Insights and from the call log."
      busy={busy || preview.isFetching}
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
      <ErrorCallout error={problem} className="not-first:mt-1.5" />
    </DeleteDialog>
  );
}
