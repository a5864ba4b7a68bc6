import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError, messageOf } from "@/lib/utils/errors";
import { listed } from "@/lib/utils/phrases";
import type { Setting } from "./patch-files";

/** Writes a setting's files if a folder is named, and says what to add to the agent. */
export async function deliverSetting(
  { title, code, files }: Setting,
  folder?: string,
): Promise<string> {
  const names = listed(files.map(({ path }) => path));
  let where = `\nIt needs ${names}. Add --files FOLDER to write them.`;
  if (folder !== undefined && files.length > 0) {
    try {
      await mkdir(folder, { recursive: true });
      for (const { path, text } of files) await writeFile(join(folder, path), text);
    } catch (error) {
      throw new InputError(`${names} cannot be written to ${folder}: ${messageOf(error)}`);
    }
    where = `\nWrote ${names} to ${folder}.`;
  }
  return `add to your agent: ${title}\n${code}${files.length > 0 ? where : ""}`;
}
