import type { Finding } from "@/lib/domain/finding";
import { CHECK_PLAN, casesToCheck, createJudge } from "@/lib/lint/check-findings";
import { modelLabel } from "@/lib/models/providers";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { InputError } from "@/lib/utils/errors";
import type { CaseFlags } from "../flags/case-flags";
import { planFromFlags, projectFromFlags } from "../flags/read-flags";
import type { ModelFlags } from "../flags/run-flags";
import type { LoadedTools } from "../input/load-tools";
import { readCasesFile } from "../input/read-cases";
import { openWhetstone } from "../open-whetstone";
import { describeEstimate } from "../output/describe-estimate";
import { plain } from "../output/terminal";
import { watchExperiment } from "../output/watch-experiment";

export type CheckFlags = ModelFlags & Omit<CaseFlags, "repeats">;

/** Runs the cases that bear on the findings as an experiment, and gives the judge of each finding. */
export async function checkOnModel(
  findings: Finding[],
  loaded: LoadedTools,
  { path, sandbox, ...given }: CheckFlags & { path: string; sandbox: Sandbox },
): Promise<ReturnType<typeof createJudge>> {
  const flags = { ...given, guards: "hardened" as const, repeats: 1 };
  const { cases: all } = await readCasesFile(flags, loaded.tools);
  const project = { ...projectFromFlags(flags, loaded), cases: all };
  const { model, guards } = project;
  if (model.provider === "builtin") {
    throw new InputError("--cases checks the findings on a real model. Name yours with --model.");
  }
  const cases = casesToCheck(findings, loaded.tools, all);
  if (cases.length === 0) return createJudge(loaded.tools, [], []);

  const variant = { id: "source", name: "As written", edits: [] };
  const plan = {
    ...planFromFlags(flags),
    ...CHECK_PLAN,
    caseIds: cases.map(({ id }) => id),
    arms: [{ label: variant.name, variant, model, guards, faults: [] }],
  };
  const scope = { project, sandbox, network: loaded.network };
  const { api, projectId, close } = await openWhetstone(path, flags, scope);
  try {
    const estimate = describeEstimate(await api.experiments.estimate({ projectId, plan }));
    console.error(plain(`${modelLabel(model)}: ${estimate}`));
    const { experimentId: id } = await api.experiments.start({ projectId, plan });
    const { status, reason } = await watchExperiment(api, id);
    const trials = await api.experiments.trials({ id });
    const outages = trials.filter(({ grade }) => grade.outage);
    const why = (status === "completed" ? undefined : reason) ?? outages[0]?.grade.reason ?? "";
    const answered = trials.length - outages.length;
    if (answered === 0) throw new InputError(`The model answered no case. ${why}`);
    if (answered < cases.length) {
      console.error(
        plain(`warning: The model answered ${answered} of ${cases.length} cases. ${why}`),
      );
    }
    return createJudge(loaded.tools, cases, trials);
  } finally {
    await close();
  }
}
