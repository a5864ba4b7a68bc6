import { type Command, InvalidArgumentError, Option } from "commander";
import { LIMITS } from "@/lib/domain/limits";
import { collect, seconds } from "./run-flags";

export type AgentFlags = {
  agent?: string;
  /** In seconds. */
  agentTimeout?: number;
  readOnly?: string[];
};

/** These set up our own loop. With `--agent` they could only mislead. */
const LOOP_OPTIONS = [
  "system",
  "temperature",
  "maxOutputTokens",
  "toolChoice",
  "strict",
  "toolSearch",
  "reasoning",
  "parallelToolCalls",
  "guards",
  "shortlist",
  "embeddings",
  "fault",
  "mocks",
];

function commandLine(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError(
    'Give the command that runs your agent, such as "python agent.py".',
  );
}

export function withAgentFlags(command: Command): Command {
  return command
    .optionsGroup("Your own agent:")
    .addOption(
      new Option(
        "--agent <command>",
        "a shell command to run for each trial, with the question in WHETSTONE_PROMPT and on standard input",
      )
        .argParser(commandLine)
        .conflicts(LOOP_OPTIONS),
    )
    .option(
      "--agent-timeout <seconds>",
      `how long it may go without calling its model or exiting (default: ${LIMITS.agentTrialSilenceMs / 1000})`,
      seconds,
    );
}

/** For the commands that run cases. `serve` takes this from each tool's settings instead. */
export function withReadOnlyFlag(command: Command): Command {
  return command.option(
    "--read-only <tools>",
    "tools that change nothing, separated by commas; trials run them for real",
    collect,
  );
}
