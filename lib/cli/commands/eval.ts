import { basename } from "node:path";
import type { Edit } from "@/lib/domain/edit";
import type { Arm } from "@/lib/domain/experiment";
import { modelLabel } from "@/lib/models/providers";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { stringifyJson } from "@/lib/utils/json";
import type { AgentFlags } from "../flags/agent-flags";
import type { CaseFlags } from "../flags/case-flags";
import { planFromFlags } from "../flags/read-flags";
import type { GuardFlags, ModelFlags } from "../flags/run-flags";
import { baselineEdits, loadTested } from "../input/load-agent";
import { loadWorkingTools } from "../input/load-tools";
import { readCasesFile } from "../input/read-cases";
import { readFittingEdits } from "../input/read-edits";
import { openWhetstone } from "../open-whetstone";
import { describeEstimate } from "../output/describe-estimate";
import { evalOutcome, type Gates } from "../output/eval-outcome";
import { evalReport } from "../output/eval-report";
import { junitOf } from "../output/junit";
import { paint, plain } from "../output/terminal";
import { watchExperiment } from "../output/watch-experiment";
import { writeText } from "../output/write-text";

type EvalFlags = ModelFlags &
  GuardFlags &
  CaseFlags &
  AgentFlags &
  Gates & { against?: string; edits?: string; junit?: string; json?: boolean };

export async function evalCommand(path: string | undefined, flags: EvalFlags): Promise<void> {
  const sandbox = createSandbox();
  // A BFCL file holds its cases' tools, so it may be named for both.
  const hasTools = path !== undefined && path !== flags.cases;
  const tested = await loadTested(hasTools ? path : undefined, sandbox, flags);
  const { loaded } = tested;
  const hasAgent = flags.agent !== undefined;
  if (hasAgent && flags.model !== "builtin") {
    console.error("warning: --model has no effect with --agent. Your agent chooses its own model.");
  }
  const baseline =
    flags.against === undefined ? undefined : await loadWorkingTools(flags.against, sandbox, flags);
  const { cases, ignoredFields } = await readCasesFile(flags, [
    ...loaded.tools,
    ...(baseline?.tools ?? []),
  ]);
  const project = { ...tested.project, cases };
  const { model, guards, faults } = project;
  const armOf = (label: string, edits: Edit[] = []): Arm => ({
    label,
    variant: { id: label, name: label, edits },
    model,
    guards,
    faults,
  });
  const edits = await readFittingEdits(flags.edits, loaded.tools, project.system);
  const label = hasAgent ? "Your agent" : (path ?? flags.cases);
  const arms = [armOf(flags.edits === undefined ? label : `${label} with ${flags.edits}`, edits)];
  const { against = "" } = flags;
  if (baseline && hasAgent)
    arms.unshift(armOf(against, baselineEdits(loaded.tools, baseline.tools, against)));
  else if (baseline) arms.unshift({ ...armOf(against), sources: baseline.sources });
  else if (flags.edits !== undefined) arms.unshift(armOf(label));
  const plan = {
    ...planFromFlags(flags, tested.spent),
    name: `eval ${basename(flags.cases)}`,
    arms,
  };

  const { api, projectId, close } = await openWhetstone(path ?? flags.cases, flags, {
    project,
    sandbox,
    network: loaded.network,
  });
  try {
    if (!flags.json) {
      const estimate = describeEstimate(await api.experiments.estimate({ projectId, plan }));
      console.log(paint("dim", plain(`${modelLabel(model)}: ${estimate}`)));
    }
    const { experimentId: id } = await api.experiments.start({ projectId, plan });
    const view = await watchExperiment(api, id);
    const trials = await api.experiments.trials({ id });
    const outcome = evalOutcome(view, trials, loaded.problems, flags);
    console.log(
      flags.json ? stringifyJson({ ...outcome, ignoredFields }, 2) : evalReport(view, outcome),
    );
    process.exitCode = outcome.errors.length > 0 ? 1 : 0;
    if (flags.junit) await writeText(flags.junit, junitOf(view, outcome));
  } finally {
    await close();
  }
}
