import { type Command, InvalidArgumentError, Option } from "commander";
import { MODEL_TIMEOUT_MS } from "@/lib/domain/guard-presets";
import type { Price, ToolSearch } from "@/lib/domain/model";
import { REASONING_LEVELS, type Reasoning } from "@/lib/domain/reasoning";
import type { ModelNames } from "../input/get-local-models";

export type ModelFlags = {
  model: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  price?: Price;
  system?: string;
  temperature?: number;
  maxOutputTokens?: number;
  /** In seconds. */
  modelTimeout?: number;
  toolChoice?: string;
  strict?: boolean;
  toolSearch?: ToolSearch;
  reasoning?: Reasoning;
  parallelToolCalls: boolean;
};

export type NetworkFlags = {
  allowHost?: string[];
  secret?: string[];
  trustServers?: boolean;
  /** Set where whetstone.yaml names TOOLS, and the person has not allowed its commands. */
  refusesServers?: boolean;
};

export type GuardFlags = NetworkFlags & {
  group?: string;
  mocks?: string;
  guards: "naive" | "hardened";
  maxSteps?: number;
  shortlist?: number | true;
  embeddings?: string;
  fault?: string[];
  seed?: number;
};

/** Before a command runs, gets the local models that its flags name. */
export async function beforeCommand(_program: Command, command: Command): Promise<void> {
  const { model, rewriter, judge, embeddings } = command.opts<ModelNames>();
  if (![model, rewriter, judge, embeddings].some((name) => /^\s*local\b/i.test(name ?? ""))) return;
  await (await import("../input/get-local-models")).getLocalModels({
    model,
    rewriter,
    judge,
    embeddings,
  });
}

/** Parses a flag's value as a whole number of at least `least`. */
export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text.trim()) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
  };
}

/** The parser of a flag that may be repeated. */
export const collect = (text: string, earlier: string[] = []): string[] => [...earlier, text];

function temperature(text: string): number {
  const value = Number(text.trim() || Number.NaN);
  if (value >= 0 && value <= 2) return value;
  throw new InvalidArgumentError("Give a number from 0 to 2, such as 0.7.");
}

export function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("Give a number of seconds above 0, such as 300.");
}

/** Parses `INPUT/OUTPUT`, in US dollars for a million tokens. */
export function price(text: string): Price {
  const [, input, output] = text.replace(/[$\s]/g, "").match(/^(\d*\.?\d+)\/(\d*\.?\d+)$/) ?? [];
  if (input && output) return { input: Number(input), output: Number(output) };
  throw new InvalidArgumentError(
    "Give the US dollars for a million input tokens and a million output tokens, such as 0.25/2.",
  );
}

export function reasoningOption(): Option {
  return new Option("--reasoning <level>", "how hard the model thinks").choices(REASONING_LEVELS);
}

/** Adds the flags of every command that asks a model. `read-flags.ts` gives them their meaning. */
export function withModelFlags(command: Command): Command {
  return command
    .optionsGroup("Model:")
    .option("--model <model>", "builtin, local, or PROVIDER:ID such as ollama:qwen3", "builtin")
    .option("--base-url <url>", "another endpoint, up to and including /v1")
    .option("--api-key-env <name>", "the variable that holds the key")
    .option("--price <input/output>", "dollars for a million tokens, such as 0.25/2", price)
    .option("--system <text>", "the system prompt (default: the one found in a folder)")
    .option("--temperature <number>", "from 0 to 2", temperature)
    .addOption(reasoningOption())
    .option("--max-output-tokens <count>", "the cap on each reply", wholeNumber(1))
    .option(
      "--model-timeout <seconds>",
      `how long the provider may stay silent (default: ${MODEL_TIMEOUT_MS / 1000})`,
      seconds,
    )
    .option("--tool-choice <choice>", "auto, required, none or a tool's name")
    .option("--strict", "ask the provider to enforce the schemas")
    .addOption(
      new Option("--tool-search [kind]", "defer the tools, for the provider's own search")
        .choices(["bm25", "regex"] satisfies ToolSearch[])
        .preset("bm25"),
    )
    .option("--no-parallel-tool-calls", "ask for one call at a time");
}

/** Adds the flags of every command that runs the loop. */
export function withRunFlags(command: Command): Command {
  return withModelFlags(command)
    .optionsGroup("Real tools:")
    .option("--allow-host <origin>", "let HTTP tools and fetch reach it; may be repeated", collect)
    .option("--secret <name=origin>", "let that variable be sent there; may be repeated", collect)
    .option("--trust-servers", "believe MCP servers when they call a tool read-only")
    .option("--mocks <file>", "answer with the results that --save-mocks recorded")
    .optionsGroup("Guards and faults:")
    .addOption(
      new Option("--guards <preset>", "hardened has every guard on, and naive only the limits")
        .choices(["hardened", "naive"])
        .default("hardened"),
    )
    .option(
      "--shortlist [count]",
      "send only the most relevant tools (default: 10)",
      wholeNumber(1),
    )
    .option("--embeddings <model>", "shortlist by meaning too: local, or PROVIDER:ID")
    .option("--max-steps <count>", "the most model steps in a run", wholeNumber(1))
    .option(
      "--fault <kind[:tool][=rate]>",
      "inject a failure, such as tool-429:get_order=0.5; may be repeated",
      collect,
    )
    .option("--seed <number>", "makes mocks, faults and jitter repeat", wholeNumber(0));
}
