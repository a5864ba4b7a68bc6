import type { Command } from "commander";

export const NATIVE_NEEDS_TOOLS = "--native runs only code that you name. Give its file or folder.";

let isGiven = false;

/** Whether the person who typed the command asked for `--native`. No file or request can change this. */
export function wantsNative(): boolean {
  return isGiven;
}

export function withNativeFlag(command: Command): Command {
  return command
    .option("--native", "run the tools' code in Node, with its packages and environment")
    .on("option:native", () => {
      isGiven = process.argv.includes("--native");
    });
}
