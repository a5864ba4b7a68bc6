import { useMemo, useState } from "react";
import { api } from "@/components/api/client";
import { useExperiment } from "@/components/experiments/use-experiment";
import { useProject } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import type { PlanInput } from "@/lib/domain/experiment";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import type { Finding } from "@/lib/domain/finding";
import type { Project } from "@/lib/domain/project";
import type { ToolSpec } from "@/lib/domain/tool";
import { createJudge, type FindingCheck } from "@/lib/lint/check-findings";
import { stringifyJson } from "@/lib/utils/json";

/** An experiment, and what it ran. */
type Started = { id: string; project: Project; tools: ToolSpec[] };

/** By project, so that a check outlasts its dialog. */
const lastStarted = new Map<string, Started>();

const modelOf = ({ model, system }: Project): string => stringifyJson([model, system]);
const textOf = (tool: ToolSpec | undefined): string =>
  stringifyJson([tool?.name, tool?.description, tool?.inputSchema]);

export type Check = {
  view?: ExperimentView;
  busy: boolean;
  error?: string;
  /** Nothing for a finding whose tools have changed since, and for all once the model has. */
  judge: (finding: Finding) => FindingCheck | undefined;
  start: (plan: PlanInput) => Promise<void>;
  stop: () => void;
};

export function useCheck(): Check {
  const projectId = useProject((state) => state.projectId);
  const project = useProject((state) => state.project);
  const tools = useProject(({ analysis }) => analysis.edited);
  const [last, setLast] = useState(lastStarted.get(projectId));
  const current = last && modelOf(last.project) === modelOf(project) ? last : undefined;
  const { run, busy: starting, error: refusal } = useSavedOperation();
  const polled = useExperiment(
    current && {
      key: `check ${current.id}`,
      async view() {
        const view = await api.experiments.view({ id: current.id });
        const isOver = view.status !== "running";
        return { ...view, trials: isOver ? await api.experiments.trials({ id: view.id }) : [] };
      },
    },
  );
  const view = polled.view?.id === current?.id ? polled.view : undefined;

  const judge = useMemo((): Check["judge"] => {
    if (!current || !view || view.trials.every(({ grade }) => grade.outage)) return () => undefined;
    const judgeAsRun = createJudge(current.tools, current.project.cases, view.trials);
    const asRun = new Map(current.tools.map((tool) => [tool.id, textOf(tool)]));
    const same = new Set(
      tools.filter((tool) => asRun.get(tool.id) === textOf(tool)).map(({ id }) => id),
    );
    return (finding) =>
      finding.tools.every((id) => same.has(id)) ? judgeAsRun(finding) : undefined;
  }, [current, view, tools]);

  async function start(plan: PlanInput): Promise<void> {
    const started = await run(() => api.experiments.start({ projectId, plan }));
    if (!started) return;
    const next = { id: started.experimentId, project, tools };
    lastStarted.set(projectId, next);
    setLast(next);
  }

  function stop(): void {
    if (view) run(() => api.experiments.stop({ id: view.id })).then(polled.refresh);
  }

  const isLoading = current !== undefined && !view && !polled.error;
  const busy = starting || isLoading || view?.status === "running";
  return { view, busy, error: refusal ?? polled.error, judge, start, stop };
}
