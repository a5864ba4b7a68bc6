"use client";

import { useRouter } from "next/navigation";
import { createContext, lazy, type ReactNode, Suspense, useState } from "react";
import { api } from "@/components/api/client";
import { KEYS } from "@/components/keyboard/keys";
import { useCommand } from "@/components/keyboard/use-command";
import { useShortcut } from "@/components/keyboard/use-shortcut";
import { useProjectStore } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { capturedSourceOf } from "@/lib/domain/captured-source";
import type { Budget, RerunBaseline } from "@/lib/domain/experiment";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { modelsAskedBy } from "@/lib/domain/judge";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import { isFree } from "@/lib/models/providers";
import { ownReader } from "./reader";
import { useAgent } from "./use-agent";
import { useExperiment } from "./use-experiment";

const FirstCasesDialog = lazy(() => import("./first-cases-dialog"));
const RerunBudgetDialog = lazy(() => import("./rerun-budget-dialog"));

export type Rerun = {
  view?: ExperimentView;
  /** The project that it ran, unless that was before this page opened. */
  ran?: Project;
  busy: boolean;
  error?: string;
  start: () => void;
  stop: () => void;
  /** For a project with no cases: offers to draft some and run them. */
  draft: () => void;
};

export const RerunContext = createContext<Rerun | undefined>(undefined);

type Props = { lastRerunId?: string; children: ReactNode };

/** With no edits over the source, what changed can only be the source itself. */
function baselineOf(project: Project): RerunBaseline {
  return activeVariant(project).edits.length > 0 ? "source" : "previous";
}

/** Above the tool panel, so that a rerun and its key outlast a change of tool or tab. */
export function RerunProvider({ lastRerunId, children }: Props): ReactNode {
  const router = useRouter();
  const store = useProjectStore();
  const [last, setLast] = useState<{ id?: string; ran?: Project }>({ id: lastRerunId });
  const { view, error, refresh } = useExperiment(last.id ? ownReader(last.id) : undefined);
  const { run, busy: starting, error: refusal } = useSavedOperation();
  const isLoading = last.ran !== undefined && view?.id !== last.id && !error;
  const busy = starting || isLoading || view?.status === "running";

  const { agent, command } = useAgent();
  const [isAsking, setAsking] = useState(false);
  const [isDrafting, setDrafting] = useState(false);
  const [budget, setBudget] = useState<Budget>({});

  function start(): void {
    const { project } = store.getState();
    if (busy || project.cases.length === 0) return;
    // On a narrow screen, the result shows below the selected tool.
    store.setState({ pane: "tool" });
    // With an agent, the dialog also says whose loop will run.
    if (modelsAskedBy(project).every(isFree) && !command && !capturedSourceOf(project))
      void rerun({});
    else setAsking(true);
  }

  async function rerun(limit: Budget): Promise<void> {
    const { projectId, project } = store.getState();
    setAsking(false);
    const started = await run(() =>
      api.experiments.rerun({ projectId, against: baselineOf(project), budget: limit, agent }),
    );
    if (!started) return;
    setLast({ id: started.experimentId, ran: project });
    // The page that Back would restore names the rerun that this one has replaced.
    router.refresh();
  }

  function stop(): void {
    if (view) run(() => api.experiments.stop({ id: view.id })).then(refresh);
  }

  useShortcut(KEYS.runCases, "page", start);
  useCommand(["run-cases"], start);

  return (
    <RerunContext
      value={{
        view,
        ran: last.ran,
        busy,
        error: refusal ?? error,
        start,
        stop,
        draft: () => setDrafting(true),
      }}
    >
      {children}
      <Suspense>
        {isDrafting && <FirstCasesDialog onRun={rerun} onClose={() => setDrafting(false)} />}
        {isAsking && (
          <RerunBudgetDialog
            against={baselineOf(store.getState().project)}
            budget={budget}
            onChange={setBudget}
            onRun={() => rerun(budget)}
            onClose={() => setAsking(false)}
          />
        )}
      </Suspense>
    </RerunContext>
  );
}
