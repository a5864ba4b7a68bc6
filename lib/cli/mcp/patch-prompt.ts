import { basename, dirname } from "node:path";
import type { EditOf } from "@/lib/domain/edit";
import { LIMITS } from "@/lib/domain/limits";
import { pathInRepository } from "@/lib/server/projects/repository-path";
import { readSavedText } from "@/lib/server/tools/read-saved-text";
import { diffOf } from "@/lib/sources/patch/diff";
import { InputError } from "@/lib/utils/errors";

/** The diff for a file that holds only the system prompt. Its line endings stay as they are. */
export async function promptDiff(file: string, edit: EditOf<"system">): Promise<string> {
  const text = await readSavedText(file, LIMITS.promptBytes);
  const asSaved = (prompt: string): string =>
    text.includes("\r\n") ? prompt.replace(/\r?\n/g, "\r\n") : prompt;
  const was = asSaved(edit.was);
  if (!text.includes(was))
    throw new InputError(`${file} has changed since these edits were tried. Try them again.`);
  const path = basename(file);
  return diffOf({ folder: pathInRepository(dirname(file)), files: [{ path, text }] }, [
    { path, text: text.replace(was, () => asSaved(edit.text.trimEnd())) },
  ]);
}
