import { useEffect, useEffectEvent, useRef, useState } from "react";
import { api } from "@/components/api/client";
import { setUrlState, useUrlState } from "@/components/browser/use-url-state";
import { useProjectStore } from "@/components/project/store";
import { type LiveRuns, useLiveRuns } from "@/components/timeline/use-live-runs";
import { activeVariant } from "@/lib/domain/new-project";
import type { RunView } from "@/lib/domain/run";
import { type ForkPoint, startOf } from "@/lib/trace/fork";
import { resultOf } from "@/lib/utils/result";
import { startRun, streamOf } from "./run-requests";

export type WorkbenchConversation = Omit<LiveRuns, "setRuns"> & {
  /** Until the run in the URL has loaded, or it is clear that there is none. */
  opening: boolean;
  starting: boolean;
  error?: string;
  /** The run that was last tried again. */
  before?: RunView;
  setError: (error: string | undefined) => void;
  /** Resolves with whether a run started. */
  ask: (prompt: string) => Promise<boolean>;
  tryAgain: () => void;
  /** Shows a run that was started elsewhere. */
  openRun: (runId: string) => void;
  clear: () => void;
};

const UNSAVED = "The project could not be saved, so nothing was run. See the notice above.";

const NO_SUCH_RUN = "This project has no such run. It may have been deleted.";

/** By project, so that the conversation is still there after a visit to another page. */
const lastShown = new Map<string, string | undefined>();

/** The workbench's conversation. The id of its last run is in the URL, and the rest is loaded from that run. */
export function useConversation(): WorkbenchConversation {
  const store = useProjectStore();
  const { setRuns, ...live } = useLiveRuns([], streamOf);
  const [opening, setOpening] = useState(true);
  const [starting, setStarting] = useState(false);
  const [error, setError] = useState<string>();
  const [before, setBefore] = useState<RunView>();
  const busy = useRef(false);
  const last = live.runs.at(-1);

  function remember(runId: string | undefined): void {
    lastShown.set(store.getState().projectId, runId);
    setUrlState({ run: runId });
  }

  /** Resolves with false if the run was deleted, or is another project's. */
  async function show(runId: string, earlier?: RunView): Promise<boolean> {
    const { projectId } = store.getState();
    const loaded = await resultOf(api.runs.inProject({ projectId, runId }));
    if (!loaded.ok) setError(loaded.error);
    else {
      setRuns(loaded.value);
      setBefore(earlier);
    }
    return !loaded.ok || loaded.value.length > 0;
  }

  async function start(from: ForkPoint, earlier?: RunView): Promise<boolean> {
    if (busy.current) return false;
    busy.current = true;
    setStarting(true);
    setError(undefined);
    const { projectId, project, saveNow } = store.getState();
    store.setState({ pane: "conversation", triedEdits: activeVariant(project).edits });
    if (last && live.running) await resultOf(api.runs.stop({ runId: last.id }));
    const started = (await saveNow())
      ? await resultOf(startRun({ projectId, ...from, repeats: earlier?.id }))
      : ({ ok: false, error: UNSAVED } as const);
    if (started.ok) {
      remember(started.value);
      await show(started.value, earlier);
    } else setError(started.error);
    busy.current = false;
    setStarting(false);
    return started.ok;
  }

  const open = useEffectEvent(async () => {
    const inUrl = new URLSearchParams(location.search).get("run");
    const remembered = lastShown.get(store.getState().projectId);
    const runId = inUrl ?? remembered;
    // Once it is open, only a link to another run changes what is shown.
    if (runId && (opening || runId !== remembered)) {
      const exists = await show(runId);
      remember(exists ? runId : undefined);
      if (!exists && inUrl) setError(NO_SUCH_RUN);
    }
    setOpening(false);
  });
  const [query] = useUrlState();
  useEffect(() => {
    open();
  }, [query.get("run")]);

  return {
    ...live,
    opening,
    starting,
    error,
    before,
    setError,
    ask: (prompt) => start({ prompt, parent: last && { runId: last.id } }),
    tryAgain() {
      if (last) start(startOf(last), last);
    },
    openRun(runId) {
      remember(runId);
      show(runId);
    },
    clear() {
      if (last && live.running) resultOf(api.runs.stop({ runId: last.id }));
      remember(undefined);
      setRuns([]);
      setError(undefined);
    },
  };
}
