import type { Command } from "commander";
import { collect } from "./run-flags";

/** Commander keeps only the last value of a flag that is given twice, and says nothing. */
export function refuseRepeatedFlags(command: Command): void {
  for (const option of command.options) {
    if (option.isBoolean() || option.negate || option.variadic || option.parseArg === collect)
      continue;
    let count = 0;
    command.on(`option:${option.name()}`, () => {
      if (++count > 1) command.error(`error: ${option.long} was given twice, and takes one value.`);
    });
  }
}
