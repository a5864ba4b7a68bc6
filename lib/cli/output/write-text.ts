import { writeFile } from "node:fs/promises";
import { InputError, messageOf } from "@/lib/utils/errors";

/** Writes a file that the user named. */
export function writeText(path: string, text: string): Promise<void> {
  return writeFile(path, text).catch((error: unknown) => {
    throw new InputError(`Cannot write ${path}: ${messageOf(error)}.`);
  });
}
