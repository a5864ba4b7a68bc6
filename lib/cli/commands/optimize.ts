import type { OptimizationView } from "@/lib/domain/optimization";
import { hasError } from "@/lib/domain/problems";
import { modelLabel, parseModel } from "@/lib/models/providers";
import { createSandbox } from "@/lib/sandbox/sandbox";
import type { Api } from "@/lib/server/api/router";
import { InputError, isInputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import type { AgentFlags } from "../flags/agent-flags";
import type { CaseFlags } from "../flags/case-flags";
import { keyFromFlags, modelOf, planFromFlags } from "../flags/read-flags";
import type { GuardFlags, ModelFlags } from "../flags/run-flags";
import { loadTested } from "../input/load-agent";
import { readCasesFile } from "../input/read-cases";
import { openWhetstone } from "../open-whetstone";
import { describeEstimate } from "../output/describe-estimate";
import { optimizeOutcome, optimizeReport } from "../output/optimize-report";
import { patchCapturedFiles, patchFiles } from "../output/patch-files";
import { paint, plain } from "../output/terminal";
import { barOf, watch } from "../output/watch-experiment";
import { writeText } from "../output/write-text";

type OptimizeFlags = ModelFlags &
  GuardFlags &
  AgentFlags &
  CaseFlags & {
    rewriter?: string;
    rewriterBaseUrl?: string;
    rewriterApiKeyEnv?: string;
    rewriterPrice?: ModelFlags["price"];
    rounds: number;
    textOnly?: boolean;
    patch?: string;
    json?: boolean;
  };

/** The rewriter shares the tested model's endpoint and key only if it has the same provider and names no other. */
function rewriterFlags(flags: OptimizeFlags): ModelFlags {
  const { rewriter: model = flags.model, rewriterBaseUrl, rewriterApiKeyEnv } = flags;
  const isBeside =
    !rewriterBaseUrl && parseModel(model).provider === parseModel(flags.model).provider;
  return {
    model,
    baseUrl: isBeside ? flags.baseUrl : rewriterBaseUrl,
    apiKeyEnv: rewriterApiKeyEnv ?? (isBeside ? flags.apiKeyEnv : undefined),
    modelTimeout: flags.modelTimeout,
    price: flags.rewriterPrice ?? (isBeside && model === flags.model ? flags.price : undefined),
    system: "",
    parallelToolCalls: true,
  };
}

function watchOptimization({ optimizer }: Api, id: string): Promise<OptimizationView> {
  return watch({
    finished: () => optimizer.finished({ id }),
    stop: () => optimizer.stop({ id }),
    async line() {
      const { progress, message } = await optimizer.view({ id });
      return [progress && progress.done < progress.trials && barOf(progress), message]
        .filter(Boolean)
        .join("  ");
    },
  });
}

export async function optimizeCommand(
  path: string | undefined,
  flags: OptimizeFlags,
): Promise<void> {
  if (path === undefined && flags.agent === undefined) {
    throw new InputError("Give a file of tools, or your own agent's command with --agent.");
  }
  const sandbox = createSandbox();
  const { loaded, spent, ...tested } = await loadTested(path, sandbox, flags);
  const { cases, ignoredFields } = await readCasesFile(flags, loaded.tools);
  const project = { ...tested.project, cases };
  const writerFlags = rewriterFlags(flags);
  const rewriter = modelOf(writerFlags, [], { model: "--rewriter", url: "--rewriter-base-url" });
  const plan = {
    ...planFromFlags(flags, spent),
    rewriter,
    rounds: flags.rounds,
    textOnly: flags.textOnly,
  };

  const { api, projectId, close } = await openWhetstone(path ?? flags.cases, flags, {
    project,
    sandbox,
    network: loaded.network,
    rewriterKey: keyFromFlags(writerFlags, rewriter),
  });
  try {
    // If the plan is refused there is no estimate, and `start` says why.
    const { estimate } = flags.json ? {} : await api.optimizer.estimate({ projectId, plan });
    if (estimate) {
      const line = `${modelLabel(project.model)}: about ${describeEstimate(estimate)}`;
      console.log(paint("dim", plain(line)));
    }
    const { optimizationId } = await api.optimizer.start({ projectId, plan });
    const view = await watchOptimization(api, optimizationId);
    // The descriptions and their verdict are still worth having without a patch.
    const patching =
      path === undefined
        ? patchCapturedFiles(process.cwd(), { tools: loaded.tools, edits: view.edits })
        : patchFiles(path, view.edits, sandbox, loaded.sources[0]?.group?.name);
    const { patch, refused } = await patching.catch((error: unknown) => {
      if (!isInputError(error)) throw error;
      view.notes.push(`There is no patch. ${error.message}`);
      return { patch: "", refused: [] };
    });
    for (const { toolId, message } of refused)
      view.notes.push(`The edit of \`${toolId}\` is not in the patch. ${message}`);
    const outcome = optimizeOutcome(view, patch, project.cases);
    console.log(
      flags.json
        ? stringifyJson({ ...outcome, refused, ignoredFields }, 2)
        : optimizeReport(view, outcome, [], flags.patch),
    );
    const isBroken = hasError(loaded.problems);
    process.exitCode =
      view.status !== "completed" || outcome.verdict === "worse" || isBroken ? 1 : 0;
    if (flags.patch) await writeText(flags.patch, patch);
  } finally {
    await close();
  }
}
