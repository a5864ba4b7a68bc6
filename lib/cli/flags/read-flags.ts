import type { Compiled } from "@/lib/domain/analysis";
import type { PlanInput, Spending } from "@/lib/domain/experiment";
import { Fault } from "@/lib/domain/fault";
import { HARDENED, MODEL_TIMEOUT_MS, NAIVE } from "@/lib/domain/guard-presets";
import type { ModelSettings, ToolChoice } from "@/lib/domain/model";
import { newProject } from "@/lib/domain/new-project";
import { typedOrigin } from "@/lib/domain/origins";
import type { Project } from "@/lib/domain/project";
import type { Source } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { exampleUrlOf, originOf, parseModel } from "@/lib/models/providers";
import { readEnvironment } from "@/lib/server/config";
import { environmentAddress } from "@/lib/server/keys/environment-addresses";
import { accessFor, environmentKeys, type ModelAccess } from "@/lib/server/keys/environment-keys";
import type { Keyring } from "@/lib/server/keys/keys";
import { didYouMean } from "@/lib/similarity/nearest-names";
import { InputError } from "@/lib/utils/errors";
import type { AgentFlags } from "./agent-flags";
import type { CaseFlags } from "./case-flags";
import type { GuardFlags, ModelFlags } from "./run-flags";

function toolIdOf(name: string, tools: ToolSpec[], flag: string): string {
  const tool = tools.find((each) => each.name === name);
  if (tool) return tool.id;
  const hint = didYouMean(
    name,
    tools.map((each) => each.name),
  );
  throw new InputError(`${flag} names "${name}", and there is no such tool.${hint}`);
}

function toolChoiceOf(text: string | undefined, tools: ToolSpec[]): ToolChoice | undefined {
  if (text === undefined || text === "auto" || text === "required" || text === "none") return text;
  return { toolId: toolIdOf(text, tools, "--tool-choice") };
}

/** Without `tools`, as for an agent that has not sent its own yet, any tool's name is accepted. */
export function faultOf(text: string, tools?: ToolSpec[]): Fault {
  const [, given = "", tool, rateText = "1"] =
    text.match(/^([^:=]*)(?::([^=]*))?(?:=(.*))?$/s) ?? [];
  const kinds = Fault.shape.kind.options;
  const kind = kinds.find((each) => each === given.toLowerCase());
  if (!kind)
    throw new InputError(`--fault has no kind "${given}". Use one of: ${kinds.join(", ")}.`);
  const rate = Number(rateText.trim() || Number.NaN);
  if (!(rate >= 0 && rate <= 1)) {
    throw new InputError(`--fault takes a rate from 0 to 1, such as 0.25, not "${rateText}".`);
  }
  const toolId = tool !== undefined && tools ? toolIdOf(tool, tools, "--fault") : tool;
  return { kind, rate, toolId };
}

function hostOf(text: string): string {
  const origin = typedOrigin(text);
  if (origin) return origin;
  throw new InputError("--allow-host takes one host, such as https://api.example.com.");
}

/** `names` are those of the flags that were given, for what is said about them. */
export function modelOf(
  flags: ModelFlags,
  tools: ToolSpec[],
  names = { model: "--model", url: "--base-url" },
): ModelSettings {
  const { baseUrl, temperature, maxOutputTokens, strict, reasoning, price } = flags;
  const named = parseModel(flags.model);
  const model: ModelSettings = {
    ...named,
    baseUrl: baseUrl ?? environmentAddress(named.provider, readEnvironment()),
    temperature,
    maxOutputTokens,
    timeoutMs: flags.modelTimeout && Math.ceil(flags.modelTimeout * 1000),
    strict,
    toolSearch: flags.toolSearch,
    reasoning,
    price,
    parallelToolCalls: flags.parallelToolCalls ? undefined : false,
    toolChoice: toolChoiceOf(flags.toolChoice, tools),
  };
  if (model.provider === "builtin" || model.provider === "local") {
    if (reasoning && reasoning !== "none") {
      throw new InputError(`--reasoning needs a provider's model: ${flags.model} does not reason.`);
    }
    if (baseUrl)
      throw new InputError(`${names.url} needs a ${names.model}, such as compatible:ID.`);
  } else if (!originOf(model)) {
    throw new InputError(
      `${names.model} ${flags.model} needs a ${names.url} that starts with http:// or https://, such as ${exampleUrlOf(model)}.`,
    );
  }
  return model;
}

export function projectFromFlags(
  flags: ModelFlags & GuardFlags,
  loaded: Compiled & { sources: Source[] } & Partial<Pick<Project, "toolSettings">>,
): Project {
  const preset = flags.guards === "naive" ? NAIVE : HARDENED;
  // No flag sets the run's time, so it grows with the timeout, and every attempt still fits.
  const stretch = Math.max(1, ((flags.modelTimeout ?? 0) * 1000) / MODEL_TIMEOUT_MS);
  return newProject({
    name: "Command line",
    sources: loaded.sources,
    toolSettings: loaded.toolSettings ?? {},
    hosts: (flags.allowHost ?? []).map((text) => ({ origin: hostOf(text), on: true })),
    system: flags.system ?? loaded.sources[0]?.group?.system ?? "",
    model: modelOf(flags, loaded.tools),
    guards: {
      ...preset,
      shortlist: {
        on: flags.shortlist !== undefined || flags.embeddings !== undefined,
        embeddings: flags.embeddings,
        tools: typeof flags.shortlist === "number" ? flags.shortlist : preset.shortlist.tools,
      },
      limits: {
        ...preset.limits,
        steps: flags.maxSteps ?? preset.limits.steps,
        runMs: Math.round(preset.limits.runMs * stretch),
      },
    },
    faults: (flags.fault ?? []).map((text) => faultOf(text, loaded.tools)),
  });
}

/** An endpoint named on the command line gets a key only if that is named too. */
export function keyFromFlags(
  flags: Pick<ModelFlags, "baseUrl" | "apiKeyEnv">,
  model: ModelSettings,
): ModelAccess {
  const environment = readEnvironment();
  const access = accessFor(model, environment, flags.baseUrl ? [] : environmentKeys(environment));
  if (flags.apiKeyEnv === undefined) return access;
  const key = Object.hasOwn(environment, flags.apiKeyEnv) && environment[flags.apiKeyEnv]?.trim();
  if (key) return { baseUrl: access.baseUrl, apiKey: key };
  // It is not echoed, because people sometimes give the key itself here.
  throw new InputError("--api-key-env names a variable that is not set. Give its name, with no $.");
}

/** `--api-key-env` is for the provider of `--model`, and never for an embedding model elsewhere. */
export function keyringFromFlags(flags: ModelFlags): Pick<Keyring, "keyFor"> {
  const { provider } = parseModel(flags.model);
  return { keyFor: async (model) => keyFromFlags(model.provider === provider ? flags : {}, model) };
}

/** A second model shares the tested one's endpoint and key only if it has the same provider and names no other. */
export function secondModelFlags(
  tested: ModelFlags,
  {
    model,
    baseUrl,
    apiKeyEnv,
    price,
  }: Pick<ModelFlags, "model" | "baseUrl" | "apiKeyEnv" | "price">,
): ModelFlags {
  const isBeside = !baseUrl && parseModel(model).provider === parseModel(tested.model).provider;
  return {
    model,
    baseUrl: isBeside ? tested.baseUrl : baseUrl,
    apiKeyEnv: apiKeyEnv ?? (isBeside ? tested.apiKeyEnv : undefined),
    modelTimeout: tested.modelTimeout,
    price: price ?? (isBeside && model === tested.model ? tested.price : undefined),
    parallelToolCalls: true,
  };
}

export function isSameEndpoint(one: ModelSettings, other: ModelSettings): boolean {
  return (["provider", "id", "baseUrl"] as const).every((field) => one[field] === other[field]);
}

/** `spent` comes off the budget. */
export function planFromFlags(
  flags: CaseFlags & GuardFlags & AgentFlags,
  spent: Spending = { modelCalls: 0, costUsd: 0 },
): Omit<PlanInput, "name" | "arms"> {
  const { firstStep, keepOrder, cache, concurrency, repeats, allowWrites, seed } = flags;
  const budget = {
    usd: flags.budget && Math.max(0, flags.budget - spent.costUsd),
    modelCalls: flags.maxModelCalls && flags.maxModelCalls - spent.modelCalls,
  };
  const agent = flags.agent === undefined ? undefined : true;
  return { firstStep, keepOrder, cache, concurrency, repeats, allowWrites, seed, budget, agent };
}
