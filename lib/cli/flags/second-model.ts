// The flags of a model that helps with a job, beside the one under test.

import type { Command } from "commander";
import type { ModelEntry } from "../config/contract";
import { type ModelFlags, price } from "./run-flags";

type Role = "judge" | "rewriter";

export type SecondModelFlags<Name extends Role> = Partial<
  Record<Name | `${Name}BaseUrl` | `${Name}ApiKeyEnv`, string> &
    Record<`${Name}Price`, ModelFlags["price"]>
>;

export type JudgeFlags = SecondModelFlags<"judge"> & {
  /** The judge that whetstone.yaml names. */
  judgeOfFile?: ModelEntry;
};

export function withSecondModelFlags(command: Command, role: Role, description: string): Command {
  return command
    .option(`--${role} <model>`, description)
    .option(`--${role}-base-url <url>`, "its endpoint")
    .option(`--${role}-api-key-env <name>`, "the variable that holds its key")
    .option(`--${role}-price <input/output>`, "its dollars for a million tokens", price);
}

export const withJudgeFlags = (command: Command): Command =>
  withSecondModelFlags(command, "judge", "the model that judges answers by the cases' rubrics");
