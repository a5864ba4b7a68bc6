import { hasError } from "@/lib/domain/problems";
import { modelLabel } from "@/lib/models/providers";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { formatCost } from "@/lib/trace/format";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import type { BudgetFlags } from "../flags/case-flags";
import { projectFromFlags } from "../flags/read-flags";
import type { GuardFlags, ModelFlags } from "../flags/run-flags";
import { loadWorkingTools } from "../input/load-tools";
import { readFittingEdits } from "../input/read-edits";
import { openWhetstone } from "../open-whetstone";
import { paint, plain } from "../output/terminal";
import { whyReport } from "../output/why-report";

type WhyFlags = ModelFlags &
  GuardFlags &
  BudgetFlags & { prompt: string; expect?: string; edits?: string; json?: boolean };

export async function whyCommand(path: string, flags: WhyFlags): Promise<void> {
  if (!flags.prompt.trim()) throw new InputError("--prompt is empty. Give a question to ask.");
  const sandbox = createSandbox();
  const loaded = await loadWorkingTools(path, sandbox, flags);
  const project = projectFromFlags(flags, loaded);
  const edits = await readFittingEdits(flags.edits, loaded.tools, project.system);
  project.variants = project.variants.map((variant) => ({ ...variant, edits }));
  const scope = { project, sandbox, network: loaded.network };
  const { api, projectId, close } = await openWhetstone(path, flags, scope);
  try {
    const { prompt, expect: expected, cache } = flags;
    const budget = { usd: flags.budget, modelCalls: flags.maxModelCalls };
    const request = { projectId, prompt, expected, budget, cache };
    if (!flags.json && project.model.provider !== "builtin") {
      const { modelCalls, costUsd } = await api.why.estimate(request);
      const cost = costUsd ? ` and ${formatCost(costUsd)}` : "";
      const estimate = `about ${plural(modelCalls.likely, "model call")}${cost}.`;
      console.log(paint("dim", plain(`${modelLabel(project.model)}: ${estimate}`)));
    }
    const explanation = await api.why.explain(request);
    console.log(flags.json ? stringifyJson(explanation, 2) : whyReport(explanation));
    process.exitCode = explanation.stopped?.by === "error" || hasError(loaded.problems) ? 1 : 0;
  } finally {
    await close();
  }
}
