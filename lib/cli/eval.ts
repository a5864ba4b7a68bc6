import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import type { Arm, Estimate } from "@/lib/domain/experiment";
import { InputError } from "@/lib/domain/input-error";
import { listed } from "@/lib/domain/phrases";
import { describeProblem } from "@/lib/domain/problems";
import { messageOf, plural } from "@/lib/domain/values";
import { modelLabel } from "@/lib/models/providers";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import { formatCost } from "@/lib/trace/format";
import type { CaseFlags } from "./case-flags";
import { connectTools } from "./connect-tools";
import { type Gates, outcomeOf } from "./eval-outcome";
import { evalReport } from "./eval-report";
import { junitOf } from "./junit";
import { loadTools } from "./load-tools";
import { openExperiments, planFromFlags } from "./open-experiments";
import { readCasesFile } from "./read-cases";
import { projectFromFlags } from "./read-flags";
import type { GuardFlags, ModelFlags } from "./run-flags";
import { paint, plain } from "./terminal";
import { watchExperiment } from "./watch-experiment";

type EvalFlags = ModelFlags &
  GuardFlags &
  CaseFlags &
  Gates & { against?: string; junit?: string; json?: boolean };

async function load(
  path: string,
  sandbox: Sandbox,
  flags: EvalFlags,
): ReturnType<typeof loadTools> {
  const loaded = await loadTools(path, sandbox, flags);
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

async function withoutTools(flags: EvalFlags): ReturnType<typeof loadTools> {
  const empty = {
    kind: "files" as const,
    id: "tools",
    files: [{ path: "tools.json", text: "[]" }],
  };
  return { ...(await connectTools(empty, flags)), tools: [], zodVersions: {} };
}

function describeEstimate({ trials, modelCalls, costUsd, mocked }: Estimate): string {
  const cost = costUsd === undefined ? "" : ` and ${formatCost(costUsd)}`;
  const mocks = mocked.length > 0 ? ` Mocks answer for ${listed(mocked)}.` : "";
  return `${plural(trials, "trial")}, about ${plural(modelCalls.likely, "model call")}${cost}.${mocks}`;
}

export async function evalCommand(path: string | undefined, flags: EvalFlags): Promise<void> {
  const sandbox = createSandbox();
  // A BFCL file holds its cases' tools, so it may be named for both.
  const hasTools = path !== undefined && path !== flags.cases;
  const loaded = hasTools ? await load(path, sandbox, flags) : await withoutTools(flags);
  const baseline =
    flags.against === undefined ? undefined : await load(flags.against, sandbox, flags);
  const cases = await readCasesFile(flags, [...loaded.tools, ...(baseline?.tools ?? [])]);
  const project = { ...projectFromFlags(flags, loaded), cases };
  const { model, guards, faults } = project;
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

  const { experiments, projectId, close } = await openExperiments(path ?? flags.cases, flags, {
    project,
    sandbox,
    outside: loaded.outside,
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
