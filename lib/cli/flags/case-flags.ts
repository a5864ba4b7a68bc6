import { type Command, InvalidArgumentError, Option } from "commander";
import { wholeNumber } from "./run-flags";
import { type JudgeFlags, withJudgeFlags } from "./second-model";

export type BudgetFlags = { budget?: number; maxModelCalls?: number; cache?: boolean };

export type CaseFlags = BudgetFlags &
  JudgeFlags & {
    cases: string;
    answers?: string;
    firstStep?: boolean;
    keepOrder?: boolean;
    concurrency: number;
    repeats: number;
    allowWrites?: boolean;
  };

/** Takes 0.9 or 90%. */
export function share(text: string): number {
  const value =
    Number(text.replace(/%\s*$/, "").trim() || Number.NaN) / (text.includes("%") ? 100 : 1);
  if (value >= 0 && value <= 1) return value;
  throw new InvalidArgumentError(
    "Give a share from 0 to 1, such as 0.9, or a percentage such as 90%.",
  );
}

function dollars(text: string): number {
  const value = Number(text.replace("$", "").trim() || Number.NaN);
  if (value >= 0 && Number.isFinite(value)) return value;
  throw new InvalidArgumentError("Give an amount in US dollars, such as 2.50.");
}

export function withBudgetFlags(command: Command): Command {
  return command
    .option("--budget <usd>", "make no model call that this many dollars have no room for", dollars)
    .option("--max-model-calls <count>", "make no more model calls than this", wholeNumber(0))
    .option("--no-cache", "ask the model even if it has answered the same request before");
}

/** Adds the flags of every command that runs cases. */
export function withCaseFlags(command: Command, { needsCases = true } = {}): Command {
  return withJudgeFlags(withBudgetFlags(command))
    .addOption(
      new Option(
        "--cases <file>",
        "JSON Lines, JSON, YAML, CSV, .xlsx, or a file of BFCL or promptfoo",
      ).makeOptionMandatory(needsCases),
    )
    .option(
      "--answers <file>",
      "BFCL's accepted answers (default: possible_answer/ beside the cases)",
    )
    .option("--first-step", "grade the model's first reply, and run no tool")
    .option("--keep-order", "offer the tools in the order of their source")
    .option("--concurrency <count>", "how many cases run at once", wholeNumber(1), 8)
    .option("--repeats <count>", "how often each case runs", wholeNumber(1), 1)
    .option("--allow-writes", "let tools change real systems, which no trial does by default");
}
