import { useQuery } from "@tanstack/react-query";
import { CircleCheck, Download } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { api, queries } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { ProgressBar } from "@/components/ui/progress-bar";
import { Spinner } from "@/components/ui/spinner";
import { describeDownloads, entryOf, formatSize, progressText } from "@/lib/models/local/catalogue";

const POLL_MS = 400;

/** Shows what a local model still needs, and downloads it. Use `id` as its React key. */
export function LocalDownload({ id, onReady }: { id: string; onReady?: () => void }): ReactNode {
  const action = useOperation();
  const query = useQuery(
    queries.localModels.progress.queryOptions({
      input: { id },
      refetchInterval: ({ state }) => state.data?.isBusy === true && POLL_MS,
    }),
  );
  const act = (name: "download" | "cancel" | "remove"): Promise<unknown> =>
    action.run(() => api.localModels[name]({ id })).then(() => query.refetch());
  const progress = query.data;
  const error = action.error ?? query.error?.message ?? progress?.error;
  const needs = progress ? describeDownloads(progress) : [];
  const isReady = progress !== undefined && needs.length === 0;
  useEffect(() => {
    if (isReady) onReady?.();
  }, [isReady, onReady]);

  const failure = error && <Callout tone="failure">{error}</Callout>;
  if (!progress) return failure || <Spinner label="Looking for the model" />;
  const { bytes, hasModel, isBusy } = progress;
  const entry = entryOf(id);
  const remove = entry && bytes > 0 && !isBusy && (
    <Button variant="ghost" size="sm" onClick={() => act("remove")}>
      Delete {formatSize(bytes)}
    </Button>
  );

  if (isReady) {
    return (
      <div className="flex min-h-6 items-center justify-between gap-2">
        <p role="status" className="flex items-center gap-1 text-success text-xs">
          <CircleCheck /> Ready on this machine
        </p>
        {remove}
      </div>
    );
  }
  return (
    <div className="flex flex-col gap-2">
      <ul aria-label="To download" className="list-disc pl-4 text-muted text-xs">
        {needs.map((need) => (
          <li key={need}>{need}</li>
        ))}
      </ul>
      {(isBusy || (bytes > 0 && !hasModel)) && (
        <div className="flex flex-col gap-1">
          <ProgressBar label="Download" done={bytes} total={entry?.bytes ?? bytes} />
          <p className="text-muted text-xs tabular-nums">{progressText(progress)}</p>
        </div>
      )}
      {failure}
      <div className="flex items-center justify-between gap-2">
        <Button
          variant={isBusy ? undefined : "primary"}
          onClick={() => act(isBusy ? "cancel" : "download")}
        >
          {!isBusy && <Download />}
          {isBusy ? "Cancel" : bytes > 0 && !hasModel ? "Resume" : "Download"}
        </Button>
        {remove}
      </div>
    </div>
  );
}
