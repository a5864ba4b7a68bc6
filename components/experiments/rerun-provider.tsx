"use client";

import { useRouter } from "next/navigation";
import { createContext, type ReactNode, useState } from "react";
import { rerunCases, stopExperiment } from "@/app/actions/experiments";
import { KEYS } from "@/components/commands/keys";
import { useCommand } from "@/components/commands/use-command";
import { useShortcut } from "@/components/commands/use-shortcut";
import { useWorkbenchStore } from "@/components/workbench/store";
import { useSavedAction } from "@/components/workbench/use-saved-action";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import { ownRoutes } from "./routes";
import { useExperiment } from "./use-experiment";

export type Rerun = {
  view?: ExperimentView;
  /** The project that it ran, unless that was before this page opened. */
  ran?: Project;
  busy: boolean;
  error?: string;
  start: () => void;
  stop: () => void;
};

export const RerunContext = createContext<Rerun | undefined>(undefined);

type Props = { lastRerunId?: string; children: ReactNode };

/** Above the tool panel, so that a rerun and its key outlast a change of tool or tab. */
export function RerunProvider({ lastRerunId, children }: Props): ReactNode {
  const router = useRouter();
  const store = useWorkbenchStore();
  const [last, setLast] = useState<{ id?: string; ran?: Project }>({ id: lastRerunId });
  const { view, error, refresh } = useExperiment(last.id && ownRoutes(last.id).view);
  const { act, busy: starting, error: refusal } = useSavedAction();
  const isLoading = last.ran !== undefined && view?.id !== last.id && !error;
  const busy = starting || isLoading || view?.status === "running";

  async function start(): Promise<void> {
    const { projectId, project } = store.getState();
    if (busy || project.cases.length === 0) return;
    // With no edits over the source, what changed can only be the source itself.
    const against = activeVariant(project).edits.length > 0 ? "source" : "previous";
    const started = await act(() => rerunCases(projectId, against));
    if (!started) return;
    setLast({ id: started.experimentId, ran: project });
    // The page that Back would restore names the rerun that this one has replaced.
    router.refresh();
  }

  function stop(): void {
    if (view) act(() => stopExperiment(view.id)).then(refresh);
  }

  useShortcut(KEYS.runCases, "page", start);
  useCommand(["run-cases"], () => {
    // The counts show beside a tool's description.
    store.setState({ tab: "describe", pane: "tool" });
    start();
  });

  return (
    <RerunContext value={{ view, ran: last.ran, busy, error: refusal ?? error, start, stop }}>
      {children}
    </RerunContext>
  );
}
