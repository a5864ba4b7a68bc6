import { Command, CommanderError } from "commander";
import { isInputError } from "@/lib/domain/input-error";

const program = new Command("whetstone")
  .description("A playground for agents that call the wrong tool, or call it badly.")
  .exitOverride();

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (isInputError(error)) {
    console.error(`error: ${error.message}`);
    process.exitCode = 2;
  } else {
    throw error;
  }
}
