import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import type { Arm, Estimate } from "@/lib/domain/experiment";
import { InputError } from "@/lib/domain/input-error";
import { newProject } from "@/lib/domain/new-project";
import { listed } from "@/lib/domain/phrases";
import { describeProblem } from "@/lib/domain/problems";
import { messageOf, plural } from "@/lib/domain/values";
import { modelLabel } from "@/lib/models/providers";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import { formatCost } from "@/lib/trace/format";
import type { CaseFlags } from "./case-flags";
import { type Gates, outcomeOf } from "./eval-outcome";
import { evalReport } from "./eval-report";
import { junitOf } from "./junit";
import { loadTools } from "./load-tools";
import { openExperiments, planFromFlags } from "./open-experiments";
import { readCasesFile } from "./read-cases";
import { setupFromFlags } from "./read-flags";
import type { GuardFlags, ModelFlags } from "./run-flags";
import { paint, plain } from "./terminal";
import { watchExperiment } from "./watch-experiment";

type EvalFlags = ModelFlags &
  GuardFlags &
  CaseFlags &
  Gates & { against?: string; junit?: string; json?: boolean };

async function load(path: string | undefined, sandbox: Sandbox): ReturnType<typeof loadTools> {
  if (path === undefined) return { tools: [], problems: [], zodVersions: {}, sources: [] };
  const loaded = await loadTools(path, sandbox);
  if (loaded.tools.length === 0) {
    throw new InputError(
      loaded.problems.map(describeProblem).join("\n") || `${path} has no tools.`,
    );
  }
  for (const problem of loaded.problems) {
    console.error(plain(`${problem.severity}: ${describeProblem(problem)}`));
  }
  return loaded;
}

function describeEstimate({ trials, modelCalls, costUsd, mocked }: Estimate): string {
  const cost = costUsd === undefined ? "" : ` and ${formatCost(costUsd)}`;
  const mocks = mocked.length > 0 ? ` Mocks answer for ${listed(mocked)}.` : "";
  return `${plural(trials, "trial")}, about ${plural(modelCalls.likely, "model call")}${cost}.${mocks}`;
}

export async function evalCommand(path: string | undefined, flags: EvalFlags): Promise<void> {
  const sandbox = createSandbox();
  // A BFCL file holds its cases' tools, so it may be named for both.
  const loaded = await load(path === flags.cases ? undefined : path, sandbox);
  const baseline = flags.against === undefined ? undefined : await load(flags.against, sandbox);
  const cases = await readCasesFile(flags, [...loaded.tools, ...(baseline?.tools ?? [])]);
  const { sources, system, model, guards, faults } = setupFromFlags(flags, loaded);
  const armOf = (label: string): Arm => ({
    label,
    variant: { id: label, name: label, edits: [] },
    model,
    guards,
    faults,
  });
  const arms = [armOf(path ?? flags.cases)];
  if (baseline) arms.unshift({ ...armOf(flags.against ?? ""), sources: baseline.sources });
  const plan = { ...planFromFlags(flags), name: `eval ${basename(flags.cases)}`, arms };

  const project = newProject({ name: plan.name, sources, system, model, guards, faults, cases });
  const { experiments, projectId, close } = await openExperiments(path ?? flags.cases, flags, {
    project,
    sandbox,
  });
  try {
    if (!flags.json) {
      const estimate = describeEstimate(await experiments.estimate(projectId, plan));
      console.log(paint("dim", plain(`${modelLabel(model)}: ${estimate}`)));
    }
    const { experimentId } = await experiments.start(projectId, plan);
    const view = await watchExperiment(experiments, experimentId);
    const trials = (await experiments.trials(experimentId)) ?? [];
    const outcome = outcomeOf(view, trials, loaded.problems, flags);
    console.log(flags.json ? JSON.stringify(outcome, null, 2) : evalReport(view, outcome));
    process.exitCode = outcome.errors.length > 0 ? 1 : 0;
    if (flags.junit) {
      await writeFile(flags.junit, junitOf(view, outcome)).catch((error: unknown) => {
        throw new InputError(`Cannot write ${flags.junit}: ${messageOf(error)}.`);
      });
    }
  } finally {
    await close();
    await sandbox.close();
  }
}
