import type { Command } from "commander";
import type { ModelSettings } from "@/lib/domain/model";
import { modelLabel } from "@/lib/models/providers";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { readEnvironment } from "@/lib/server/config";
import { environmentKeys } from "@/lib/server/keys/environment-keys";
import type { ModelKey } from "@/lib/server/keys/keys";
import { withResults } from "@/lib/server/runs/recorded-mocks";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { type Combination, combinationsOf } from "../config/combinations";
import { CONFIG_FILE, type ConfigFile } from "../config/contract";
import { readConfigFile } from "../config/read-config-file";
import { type EvalFlags, typedFlags } from "../flags/eval-flags";
import { isSameEndpoint, keyFromFlags, keyringFromFlags } from "../flags/read-flags";
import { judgeFlagsOf, keyWithJudge } from "../flags/read-judge";
import { type Checked, check } from "../gate/check";
import { jsonOf } from "../gate/json";
import { type Prepared, prepare, usesMatcher } from "../gate/prepare";
import { reportOf, verdictOf } from "../gate/report";
import { hasPerson } from "../input/ask-person";
import { givenSecrets } from "../input/connect-tools";
import { getLocalModels } from "../input/get-local-models";
import { openWhetstone } from "../open-whetstone";
import { describeEstimate } from "../output/describe-estimate";
import { evalReport } from "../output/eval-report";
import { junitOf } from "../output/junit";
import { paint, plain } from "../output/terminal";
import { writeText } from "../output/write-text";

/** With `--cases` the command line says it all. Without, whetstone.yaml does. */
async function whatToRun(
  path: string | undefined,
  flags: EvalFlags,
  command: Command,
): Promise<{ combinations: [Combination, ...Combination[]]; config?: ConfigFile }> {
  const typed = typedFlags<EvalFlags>(command);
  if (typed.cases !== undefined) {
    const prompt =
      flags.systemFile ?? (flags.system === undefined ? undefined : { text: flags.system });
    const label = flags.agent === undefined ? flags.model : "Your agent";
    return { combinations: [{ path, flags, prompt, label }] };
  }
  const config = await readConfigFile();
  const [first, ...others] = config ? combinationsOf(config, { path, flags, typed }) : [];
  if (first) return { combinations: [first, ...others], config };
  throw new InputError(
    `There is no ${CONFIG_FILE} in this folder. Write one with "whetstone init", or give TOOLS and --cases.`,
  );
}

/** The keys that the combinations use. It throws if one is missing, before anything is spent. */
function keysOf(all: Prepared[]): string[] {
  return all.flatMap(({ flags, project: { model, judge } }) =>
    [
      flags.agent === undefined && keyFromFlags(flags, model).apiKey,
      judge && keyFromFlags(judgeFlagsOf(flags) ?? {}, judge).apiKey,
    ].filter((key) => typeof key === "string"),
  );
}

export async function evalCommand(
  path: string | undefined,
  given: EvalFlags,
  command: Command,
): Promise<void> {
  const { combinations, config } = await whatToRun(path, given, command);
  const { flags } = combinations[0];
  if (combinations.some((each) => each.flags.stopEarly && each.flags.minPass)) {
    throw new InputError("A minimum pass rate needs every case to run. Leave out --stop-early.");
  }
  if (flags.agent !== undefined && flags.model !== "builtin") {
    console.error("warning: --model has no effect with --agent. Your agent chooses its own model.");
  }
  // A local model's first use installs its runtime, which the file alone may not ask for.
  if (config && (flags.allowCommands || hasPerson()))
    for (const each of combinations)
      await getLocalModels({ judge: each.flags.judgeOfFile?.model, ...each.flags });
  const sandbox = createSandbox();
  const { all, ignoredFields, warnings } = await prepare(combinations, { config, sandbox });
  const [{ tested, project, path: toolsPath = flags.cases }] = all;
  const keys = keysOf(all);
  function keyFor(model: ModelSettings): Promise<ModelKey> {
    const owner = all.find((each) => isSameEndpoint(each.project.model, model));
    return keyringFromFlags(owner?.flags ?? flags).keyFor(model);
  }
  const copied = config && {
    casesInFile: project.cases.map(({ id }) => id),
    systemInFile: project.system,
  };
  const { api, projectId, runStore, close } = await openWhetstone(toolsPath, flags, {
    project: { ...project, ...copied },
    sandbox,
    network: tested.loaded.network,
    keyFor: keyWithJudge(
      flags,
      {
        judge: project.judge,
        tested: flags.agent === undefined ? all.map((each) => each.project.model) : [],
      },
      keyFor,
    ),
  });
  const say = (text: string): void => (flags.json ? undefined : console.log(text));
  try {
    if (!flags.json && all.some(usesMatcher))
      say(paint("yellow", "This runs on the built-in keyword matcher, not on an LLM."));
    // This also refuses a plan that cannot run, before another has spent anything.
    for (const each of flags.json && all.length === 1 ? [] : all) {
      const estimate = await api.experiments.estimate({ projectId, plan: each.plan });
      const name = config ? each.label : modelLabel(project.model);
      say(paint("dim", plain(`${name}: ${describeEstimate(estimate)}`)));
    }
    const spent = { modelCalls: 0, costUsd: 0, ...tested.spent };
    const checked: Checked[] = [];
    for (const each of all) {
      const done = await check(each, { api, projectId, spent, among: all.length });
      checked.push(done);
      if (all.length > 1) say(`\n${paint(["bold", "underline"], plain(each.label))}`);
      say(evalReport(done.view, done.outcome, done.notes));
      if (done.wasStopped) break;
    }

    const { hasPassed, verdict } = verdictOf(checked);
    process.exitCode = hasPassed ? 0 : 1;
    say(`\n${paint(["bold", hasPassed ? "green" : "red"], verdict)}`);
    if (flags.json)
      console.log(
        stringifyJson({ ...jsonOf(checked, spent), ignoredFields, caseWarnings: warnings }, 2),
      );
    if (flags.junit) await writeText(flags.junit, junitOf(checked));
    if (flags.saveMocks !== undefined) {
      const tested = checked.flatMap(({ trials }) => trials.filter(({ side }) => side === "after"));
      const runs = withResults(
        runStore,
        tested.map(({ runId }) => runId),
      );
      await (await import("../output/save-mocks")).saveMocks(flags.saveMocks, runs);
    }
    if (flags.markdown || flags.html) {
      const { writeReports } = await import("../gate/write-reports");
      const ofProviders = environmentKeys(readEnvironment()).map(({ key }) => key);
      const secrets = [...keys, ...ofProviders, ...givenSecrets()];
      await writeReports(reportOf(checked, spent), flags, { runStore, secrets });
    }
  } finally {
    await close();
  }
}
