import { type Command, Option } from "commander";
import type { Gates } from "../output/eval-outcome";
import type { AgentFlags } from "./agent-flags";
import { type CaseFlags, share } from "./case-flags";
import { type GuardFlags, type ModelFlags, wholeNumber } from "./run-flags";

export type EvalFlags = ModelFlags &
  GuardFlags &
  CaseFlags &
  AgentFlags &
  Gates & {
    against?: string;
    edits?: string;
    systemFile?: string;
    askAgain: boolean;
    stopEarly?: boolean;
    allowCommands?: boolean;
    markdown?: string;
    html?: string;
    junit?: string;
    saveMocks?: string;
    json?: boolean;
  };

export const allowCommandsOption = (): Option =>
  new Option("--allow-commands", "start the agent or the MCP servers that whetstone.yaml names");

/** Adds the flags that make `eval` a gate. */
export function withGateFlags(command: Command): Command {
  return command
    .option("--against <baseline>", "other tools, or git:REF for these at that revision")
    .addOption(
      new Option("--system-file <file>", "holds the system prompt; git:REF reads it too").conflicts(
        "system",
      ),
    )
    .option("--min-pass <share>", "fail below this share of cases, such as 0.9 or 90%", share)
    .option("--max-regressions <count>", "fail if more cases regress", wholeNumber(0), 0)
    .option("--stop-early", "stop once the verdict is clear; later regressions are then not seen")
    .option("--no-ask-again", "fail on the first results, even if they may be chance")
    .addOption(allowCommandsOption())
    .option("--markdown <file>", "also write a report for a pull request")
    .option("--html <file>", "also write every run into one file that opens offline")
    .option("--junit <file>", "also write the results as JUnit XML");
}

/** The flags that the person typed, without the defaults. */
export function typedFlags<Flags>(command: Command): Partial<Flags> {
  const typed = Object.entries(command.opts()).filter(
    ([name]) => command.getOptionValueSource(name) === "cli",
  );
  return Object.fromEntries(typed) as Partial<Flags>;
}
