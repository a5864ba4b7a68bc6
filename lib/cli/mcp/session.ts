import { setTimeout as delay } from "node:timers/promises";
import pLimit from "p-limit";
import type { Case } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import type { Budget, PlanInput, Spending } from "@/lib/domain/experiment";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { modelsAskedBy } from "@/lib/domain/judge";
import { budgetLeft } from "@/lib/domain/ledger";
import type { ModelSettings } from "@/lib/domain/model";
import type { Project } from "@/lib/domain/project";
import { isFree, modelLabel } from "@/lib/models/providers";
import type { Api } from "@/lib/server/api/router";
import { formatCost } from "@/lib/trace/format";
import { getOrInsert } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import { CONFIG_FILE } from "../config/contract";

/** Clients give up on a call after a minute. */
const LONGEST_WAIT_MS = 45_000;

type Settings = {
  api: Api;
  projectId: string;
  /** The address of the project's page. */
  page: string;
  /** The file of the system prompt, if it has one. */
  promptFile?: string;
  /** What the person set. Its budget is for all calls together. */
  plan: Omit<PlanInput, "name" | "arms">;
};

/** `variants` are the lists of edits to run, by label. Left out, `cases` are the project's. */
type Trials = Pick<PlanInput, "name" | "kind"> & {
  variants: Record<string, Edit[]>;
  cases?: Case[];
};

export type Session = Omit<Settings, "plan"> & {
  /** The project, with what has changed on disk since the last call. */
  project: () => Promise<Project>;
  /** Every use of a model goes through this, one at a time, with what is left of the budget. */
  spend: <Result>(
    models: ModelSettings[],
    work: (budget: Budget) => Promise<{ result: Result; spent: Partial<Spending> }>,
  ) => Promise<Result>;
  run: (project: Project, trials: Trials) => Promise<ExperimentView>;
  /** What has been spent, and of how much. */
  balance: () => string;
  /** Work that takes too long goes on, and a call with the same key takes it up again. */
  within: (key: string, work: () => Promise<string>) => Promise<string>;
};

/** A call to such a tool would start the server's command. */
function hasCommands({ sources }: Project): boolean {
  return sources.some(({ server }) => server?.on && "command" in server.address);
}

export function createSession({ plan, ...settings }: Settings): Session {
  const { api, projectId } = settings;
  const { usd, modelCalls } = plan.budget ?? {};
  const total: Spending = { modelCalls: 0, costUsd: 0 };
  const oneAtATime = pLimit(1);
  const jobs = new Map<string, Promise<string>>();
  let runningId: string | undefined;

  const spend: Session["spend"] = (models, work) =>
    oneAtATime(async () => {
      const model = models.find((each) => !isFree(each));
      if ((usd ?? modelCalls) === undefined && model) {
        throw new InputError(
          `${modelLabel(model)} may cost money, and no budget is set, so it was not asked. Only the person can set one: --budget USD or --max-model-calls N for "whetstone mcp", or "budget" in ${CONFIG_FILE}.`,
        );
      }
      const { result, spent } = await work(budgetLeft({ usd, modelCalls }, total));
      total.modelCalls += spent.modelCalls ?? 0;
      total.costUsd += spent.costUsd ?? 0;
      return result;
    });

  async function stillRunning(): Promise<string> {
    const progress = runningId && (await api.experiments.progress({ id: runningId }));
    const done = progress ? `: ${progress.done} of ${plural(progress.trials, "run")} done` : "";
    return `Still running${done}. Call this tool again with the same arguments to go on waiting.\n${settings.page}/experiments`;
  }

  return {
    ...settings,
    spend,

    async project() {
      const { file } = await api.followedFile.check({ id: projectId });
      if (file?.error) throw new InputError(file.error);
      if (file?.state === "diverged") {
        throw new InputError(
          `${file.name} has changed both on disk and in the browser. Ask the person which to keep: ${settings.page}`,
        );
      }
      return (await api.projects.get({ id: projectId })).project;
    },

    run: (project, { variants, cases, ...named }) =>
      spend(modelsAskedBy({ ...project, cases: cases ?? project.cases }), async (budget) => {
        const { model, guards } = project;
        const arms = Object.entries(variants).map(([label, edits]) => {
          return { label, variant: { id: label, name: label, edits }, model, guards, faults: [] };
        });
        const firstStep = plan.firstStep || hasCommands(project);
        const { experimentId: id } = await api.experiments.start({
          ...{ projectId, cases },
          plan: {
            ...plan,
            ...named,
            arms,
            budget,
            firstStep,
            ...(cases && { repeats: 1, cache: false }),
          },
        });
        runningId = id;
        const view = await api.experiments.finished({ id });
        runningId = undefined;
        // The experiment knows only the part of the budget that was left for it.
        if (view.status === "budget")
          view.reason = "The budget is spent, and only the person can raise it.";
        return { result: view, spent: view.progress };
      }),

    balance: () =>
      [
        modelCalls !== undefined &&
          `${total.modelCalls} of ${plural(modelCalls, "model call")} used.`,
        usd !== undefined && `${formatCost(total.costUsd)} of $${usd} spent.`,
      ]
        .filter(Boolean)
        .join(" "),

    async within(key, work) {
      const job = getOrInsert(jobs, key, work);
      const timeout = delay(LONGEST_WAIT_MS, "timeout", { ref: false });
      if ((await Promise.race([Promise.allSettled([job]), timeout])) === "timeout")
        return stillRunning();
      jobs.delete(key);
      return job;
    },
  };
}
