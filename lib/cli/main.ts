import { Command, CommanderError } from "commander";
import { isInputError } from "@/lib/domain/input-error";

const program = new Command("whetstone")
  .description("A playground for agents that call the wrong tool, or call it badly.")
  .exitOverride();

program
  .command("serve")
  .description("serve the web app")
  .option("--port <number>", "the port to listen on (default: PORT, or 3000)")
  .option("--host <address>", "the address to listen on (default: HOST, or 127.0.0.1)")
  .option("--dev", "rebuild pages as their code changes")
  .action(async (options) => (await import("./serve")).serve(options));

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
