import { Command, Option } from "commander";
import { TARGETS } from "@/lib/schema/targets/target";
import { withCaseFlags } from "./case-flags";
import { withRunFlags } from "./run-flags";

const CASE_FLAGS = ["--answers", "--concurrency", "--budget", "--max-model-calls"];

export function withLintFlags(command: Command): Command {
  command
    .addOption(new Option("--target <name>", "also check against this provider").choices(TARGETS))
    .option("--off <rule...>", "rules to leave out")
    .option("--all", "also list every note, and the accepted findings")
    .option("--pairs", "score every pair of tools for how alike they are")
    .option("--accept", "accept today's errors and warnings, so that only new ones fail")
    .option("--accepted <file>", "where they are kept (default: whetstone-accepted.json)")
    .option("--sarif <file>", "also write the findings as SARIF")
    .option("--json", "print one JSON value")
    .optionsGroup("Check on your model:")
    .option("--cases <file>", "confirm or clear the findings by running these cases");
  // No tool runs in a check, so it takes only the model's flags and the budget.
  for (const option of withRunFlags(withCaseFlags(new Command())).options) {
    if (option.helpGroupHeading === "Model:" || CASE_FLAGS.includes(option.long ?? ""))
      command.addOption(option);
  }
  return command;
}
