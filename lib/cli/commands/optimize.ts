import type { OptimizationView } from "@/lib/domain/optimization";
import { hasError } from "@/lib/domain/problems";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { modelLabel } from "@/lib/models/providers";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import type { Api } from "@/lib/server/api/router";
import { InputError, isInputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import type { AgentFlags } from "../flags/agent-flags";
import type { CaseFlags } from "../flags/case-flags";
import {
  keyFromFlags,
  keyringFromFlags,
  modelOf,
  planFromFlags,
  secondModelFlags,
} from "../flags/read-flags";
import { keyWithJudge, requireJudge } from "../flags/read-judge";
import type { GuardFlags, ModelFlags } from "../flags/run-flags";
import type { SecondModelFlags } from "../flags/second-model";
import { loadTested } from "../input/load-agent";
import { readCasesFile } from "../input/read-cases";
import { isFolder } from "../input/read-tools";
import { openWhetstone } from "../open-whetstone";
import { deliverSetting } from "../output/deliver-setting";
import { describeEstimate } from "../output/describe-estimate";
import { optimizeOutcome, optimizeReport } from "../output/optimize-report";
import {
  type FilePatch,
  patchCapturedFiles,
  patchFiles,
  withPromptFromFolder,
} from "../output/patch-files";
import { paint, plain } from "../output/terminal";
import { barOf, watch } from "../output/watch-experiment";
import { writeText } from "../output/write-text";

type OptimizeFlags = ModelFlags &
  GuardFlags &
  AgentFlags &
  CaseFlags &
  SecondModelFlags<"rewriter"> & {
    rounds: number;
    textOnly?: boolean;
    patch?: string;
    files?: string;
    json?: boolean;
  };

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

/** The changes and their verdict are still worth having without a patch. */
async function patchOf(
  view: OptimizationView,
  path: string | undefined,
  { tools, sources }: { tools: ToolSpec[]; sources: Source[] },
  sandbox: Sandbox,
): Promise<FilePatch> {
  const edits = [
    ...view.edits,
    ...(view.settings?.changes ?? []).flatMap((change) => change.edits),
  ];
  try {
    if (path === undefined) return await patchCapturedFiles(process.cwd(), { tools, edits });
    const written = await patchFiles(path, edits, sandbox, sources[0]?.group?.name, tools);
    return isFolder(path) ? await withPromptFromFolder(path, written, edits) : written;
  } catch (error) {
    if (!isInputError(error)) throw error;
    return { patch: "", refused: [], notes: [`There is no patch. ${error.message}`], settings: [] };
  }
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
  const { cases, ignoredFields, warnings } = await readCasesFile(flags, loaded.tools);
  const project = { ...tested.project, cases, judge: requireJudge(flags, cases) };
  const writerFlags = secondModelFlags(flags, {
    model: flags.rewriter ?? flags.model,
    baseUrl: flags.rewriterBaseUrl,
    apiKeyEnv: flags.rewriterApiKeyEnv,
    price: flags.rewriterPrice,
  });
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
    keyFor: keyWithJudge(
      flags,
      { judge: project.judge, tested: flags.agent === undefined ? [project.model] : [] },
      keyringFromFlags(flags).keyFor,
    ),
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
    const { patch, refused, notes, settings } = await patchOf(view, path, loaded, sandbox);
    view.notes.push(...notes);
    const toAdd = await Promise.all(settings.map((each) => deliverSetting(each, flags.files)));
    const outcome = optimizeOutcome(view, patch, project.cases);
    const byHand = refused.map(({ toolId, message }) => `Not in the patch: ${toolId}: ${message}`);
    const code = outcome.settings && { settings: { ...outcome.settings, code: settings } };
    console.log(
      flags.json
        ? stringifyJson({ ...outcome, ...code, refused, ignoredFields, caseWarnings: warnings }, 2)
        : optimizeReport(view, outcome, [...byHand, ...toAdd], flags.patch),
    );
    const isBroken = hasError(loaded.problems);
    process.exitCode =
      view.status !== "completed" || outcome.verdict === "worse" || isBroken ? 1 : 0;
    if (flags.patch) await writeText(flags.patch, patch);
  } finally {
    await close();
  }
}
