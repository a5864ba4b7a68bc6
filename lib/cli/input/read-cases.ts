import { existsSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { type CasesRead, warningsOf } from "@/lib/domain/case";
import { LIMITS } from "@/lib/domain/limits";
import type { SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { isWorkbook } from "@/lib/domain/workbooks";
import { filesNamedBy, isPromptfoo, patternOf } from "@/lib/experiments/cases/promptfoo/files";
import { checksFor, readCases } from "@/lib/experiments/cases/read-cases";
import { onDisk } from "@/lib/server/tools/disk-folder";
import { readBytes, readSavedText } from "@/lib/server/tools/read-saved-text";
import { pathFrom } from "@/lib/sources/folder/folder";
import { listFiles } from "@/lib/sources/folder/list-files";
import type { CaseFlags } from "../flags/case-flags";
import { readText } from "./read-text";
import { warnOnce } from "./read-tools";

const withSlashes = (path: string): string => path.replaceAll(sep, "/");

/** The files that exist at a path, which may hold a `*`. */
async function expand(path: string): Promise<string[]> {
  if (!path.includes("*")) return existsSync(path) ? [path] : [];
  const base = dirname(`${path.slice(0, path.indexOf("*"))}x`);
  const { folder, start } = onDisk(base);
  const all = await listFiles(folder, start, { entersFolder: () => true, takesFile: () => true });
  const paths = all.map((each) => withSlashes(join(base, pathFrom(start, each))));
  const pattern = patternOf(path);
  return paths.filter((each) => pattern.test(each)).sort();
}

/** A promptfoo configuration, and after it the files of prompts, tests and tools that it leads to. */
async function withNamedFiles(config: SourceFile): Promise<SourceFile[]> {
  const files = new Map([[resolve(config.path), config]]);
  // The loop also visits the files that it adds.
  for (const file of files.values()) {
    for (const named of isPromptfoo(file) ? filesNamedBy(file) : []) {
      const whole = named.startsWith("/") ? named : join(dirname(config.path), named);
      for (const path of await expand(withSlashes(whole))) {
        if (!files.has(resolve(path)))
          files.set(resolve(path), { path, text: await readText(path) });
      }
    }
  }
  return [...files.values()];
}

async function filesAt(path: string): Promise<SourceFile[]> {
  if (!isWorkbook(path))
    return withNamedFiles({ path: withSlashes(path), text: await readText(path) });
  const { sheetsOf } = await import("@/lib/experiments/cases/workbook");
  return sheetsOf(path, await readBytes(path, LIMITS.uploadBytes));
}

/** A text that changes when the file does. Unless it is a workbook, this is the file exactly as it is saved. */
export async function savedTextOf(path: string): Promise<string> {
  if (!isWorkbook(path)) return readSavedText(path, LIMITS.uploadBytes);
  return Buffer.from(await readBytes(path, LIMITS.uploadBytes)).toString("base64");
}

/** The cases that `--cases` names, checked against the tools. Without them, it prints no warning. */
export async function readCasesFile(
  { cases, answers }: Pick<CaseFlags, "cases" | "answers">,
  tools?: ToolSpec[],
): Promise<CasesRead> {
  const whereBfclKeepsThem = join(dirname(cases), "possible_answer", basename(cases));
  const paths = [cases, ...(answers ? [answers] : [whereBfclKeepsThem].filter(existsSync))];
  const files = await Promise.all(paths.map(filesAt));
  const read = readCases(files.flat(), tools && checksFor(tools));
  if (tools) warnOnce(warningsOf(read));
  return read;
}
