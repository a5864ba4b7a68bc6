import { Radio } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useEffectEvent, useState } from "react";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Switch } from "@/components/ui/switch";
import { capturedSourceOf } from "@/lib/domain/captured-source";
import { useAgentActivity } from "./use-agent-activity";
import { useLiveEdits } from "./use-live-edits";

const ChangesDialog = lazy(async () => ({
  default: (await import("./changes-dialog")).ChangesDialog,
}));

type Props = {
  shownRunId?: string;
  /** Whether a new run may replace the one that is shown, without being asked for. */
  follows: boolean;
  onShow: (runId: string) => void;
};

/** Shows the runs of the user's own agent as they arrive. Without an agent it shows nothing. */
export function AgentBar({ shownRunId, follows, onShow }: Props): ReactNode {
  const { isConnected, command, latestRun } = useAgentActivity();
  const changes = useProject(({ project }) => capturedSourceOf(project)?.captured?.changes);
  const hasTools = useProject(({ project }) => capturedSourceOf(project) !== undefined);
  const live = useLiveEdits();
  const [showsChanges, setShowsChanges] = useState(false);
  const [openedAt] = useState(Date.now);
  const [lastShownId, setLastShownId] = useState<string>();
  const unseen = latestRun && ![lastShownId, shownRunId].includes(latestRun.id) && latestRun;
  // A link to an older run keeps showing that run.
  const nextId = follows && unseen && (!shownRunId || unseen.startedAt > openedAt) && unseen.id;

  function show(runId: string): void {
    setLastShownId(runId);
    onShow(runId);
  }
  const showNext = useEffectEvent(show);
  useEffect(() => {
    if (nextId) showNext(nextId);
  }, [nextId]);

  if (!isConnected) return null;
  return (
    <section
      aria-label="Your agent"
      className="flex min-h-9 shrink-0 flex-wrap items-center gap-x-2 border-b bg-canvas py-1 pr-1.5 pl-2.5 text-muted"
    >
      <Radio className={command ? "text-success" : undefined} />
      <p className="min-w-0 grow basis-24 truncate">
        {command ? (
          <>
            Watching <code>{command}</code>
          </>
        ) : (
          "Your agent"
        )}
      </p>
      {unseen && !nextId && (
        <Button size="sm" title={unseen.prompt} onClick={() => show(unseen.id)}>
          Show its latest run
        </Button>
      )}
      {changes && changes.length > 0 && (
        <Button size="sm" variant="ghost" onClick={() => setShowsChanges(true)}>
          Tool history
        </Button>
      )}
      {hasTools && (
        <Switch
          label="Live edits"
          title="Send your edits in your agent's next requests"
          className="mr-1 text-xs"
          checked={live.isOn}
          onChange={live.set}
        />
      )}
      <ErrorCallout error={live.error} className="w-full" />
      <Suspense>
        {showsChanges && changes && (
          <ChangesDialog changes={changes} onClose={() => setShowsChanges(false)} />
        )}
      </Suspense>
    </section>
  );
}
