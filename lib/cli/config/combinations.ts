import { originOf, parseModel } from "@/lib/models/providers";
import { readEnvironment } from "@/lib/server/config";
import { environmentAddress } from "@/lib/server/keys/environment-addresses";
import { withoutUndefined } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";
import { share } from "../flags/case-flags";
import type { EvalFlags } from "../flags/eval-flags";
import type { ModelFlags, NetworkFlags } from "../flags/run-flags";
import { CONFIG_FILE, type ConfigFile, type ModelEntry, type Prompt } from "./contract";
import { promptsOf } from "./read-config-file";

/** One model with one system prompt, as the TOOLS and flags that would run it alone. */
export type Combination = { path?: string; flags: EvalFlags; prompt?: Prompt; label: string };

/** What the command line gave. `typed` has only the flags that the person typed, and no default. */
export type Given<Flags> = { path?: string; flags: Flags; typed: Partial<Flags> };

export const entryOf = (model: string | ModelEntry): ModelEntry =>
  typeof model === "string" ? { model } : model;

export function modelsOf({ models = [] }: ConfigFile): ModelEntry[] {
  return [models].flat().map(entryOf);
}

/** The file chooses both the variable and the address, so the person must have bound one to the other. */
function checkKeyIsBound(
  { model, baseUrl, apiKeyEnv }: ModelEntry,
  { secret }: NetworkFlags,
): void {
  if (!apiKeyEnv) return;
  const named = parseModel(model);
  const address = baseUrl ?? environmentAddress(named.provider, readEnvironment());
  const origin = originOf({ ...named, baseUrl: address });
  const binding = `${apiKeyEnv}=${origin}`;
  if (secret?.some((given) => `${given}/`.startsWith(`${binding}/`))) return;
  throw new InputError(
    `${CONFIG_FILE} asks to send ${apiKeyEnv} to ${origin}. If you want that, add: --secret ${binding}`,
  );
}

/** A model on the command line replaces those of the file. */
export function modelsToRun(
  config: ConfigFile,
  typed: Partial<ModelFlags & NetworkFlags>,
): Partial<ModelEntry>[] {
  if (typed.model !== undefined) return [{}];
  if (typed.apiKeyEnv !== undefined) {
    throw new InputError(
      `--api-key-env needs --model. For a model in ${CONFIG_FILE}, write apiKeyEnv there, and give --secret NAME=ORIGIN.`,
    );
  }
  const models = modelsOf(config);
  if (models.length === 0)
    throw new InputError(`${CONFIG_FILE} names no model. Add "models", or give --model.`);
  for (const model of models) checkKeyIsBound({ ...model, ...typed }, typed);
  return models;
}

/** The file's settings as flags. */
export function flagsOfFile(
  config: ConfigFile,
  { path, typed }: Omit<Given<Pick<EvalFlags, "allowCommands" | "judge" | "secret">>, "flags">,
): Partial<EvalFlags> & { cases: string } {
  const { cases, group, firstStep, repeats, concurrency, keepOrder, budget } = config;
  const { minPass, maxRegressions } = config.thresholds ?? {};
  const judgeOfFile = config.judge && typed.judge === undefined ? entryOf(config.judge) : undefined;
  if (judgeOfFile) checkKeyIsBound(judgeOfFile, typed);
  return withoutUndefined({
    judgeOfFile,
    ...{ cases, group, firstStep, repeats, concurrency, keepOrder, maxRegressions },
    minPass: typeof minPass === "string" ? share(minPass) : minPass,
    budget: budget?.usd,
    maxModelCalls: budget?.modelCalls,
    refusesServers: !typed.allowCommands && (path === undefined || config.against !== undefined),
    isFromFile: true,
  });
}

function promptLabel(prompt: Prompt | undefined, index: number): string {
  return typeof prompt === "string" ? prompt : `prompt ${index + 1}`;
}

/** Every model with every system prompt. A flag that was typed goes before the file. */
export function combinationsOf(config: ConfigFile, given: Given<EvalFlags>): Combination[] {
  const { typed } = given;
  const { agent, readOnly, mocks, against } = config;
  if (agent !== undefined && typed.agent === undefined && !typed.allowCommands) {
    throw new InputError(
      `${CONFIG_FILE} asks to run this command: ${agent}\nIf you want that, add --allow-commands.`,
    );
  }
  const hasAgent = (typed.agent ?? agent) !== undefined;
  const models = hasAgent ? modelsOf(config) : modelsToRun(config, typed);
  if (hasAgent && models.length > 0)
    throw new InputError(`${CONFIG_FILE}: An agent chooses its own model. Remove "models".`);
  const typedPrompt = typed.systemFile ?? (typed.system !== undefined && { text: typed.system });
  const prompts = typedPrompt ? [typedPrompt] : promptsOf(config);
  const shared = {
    ...given.flags,
    ...flagsOfFile(config, given),
    ...withoutUndefined({ agent, readOnly, mocks, against }),
  };
  return (hasAgent ? [{}] : models).flatMap((model: Partial<ModelEntry>, place) =>
    (prompts.length > 0 ? prompts : [undefined]).map((prompt, index) => {
      const flags = { ...shared, ...model, ...typed };
      const hasTwin = models.filter((other) => other.model === model.model).length > 1;
      const label = [
        hasAgent ? "Your agent" : flags.model + (hasTwin ? ` (${place + 1})` : ""),
        prompts.length > 1 && promptLabel(prompt, index),
      ];
      const path = given.path ?? config.tools;
      return { path, flags, prompt, label: label.filter(Boolean).join(" with ") };
    }),
  );
}
