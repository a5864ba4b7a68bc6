import { LIMITS } from "@/lib/domain/limits";
import type { SourceFile } from "@/lib/domain/source";
import { megabytes } from "@/lib/utils/phrases";
import type { Result } from "@/lib/utils/result";

/** How a project file, a run file and a run's HTML page begin. */
export const WHETSTONE_FILE = /^\s*(<!doctype html>[\s\S]{0,1000}?)?\{\s*"format":\s*"whetstone-/i;
const OPENING = 2_000;

export async function readFiles(files: File[]): Promise<Result<SourceFile[]>> {
  const read: SourceFile[] = [];
  for (const file of files) {
    const isOurs = WHETSTONE_FILE.test(
      await file
        .slice(0, OPENING)
        .text()
        .catch(() => ""),
    );
    const limit = isOurs ? LIMITS.runFileBytes : LIMITS.uploadBytes;
    if (file.size > limit) {
      const error = `${file.name} is ${megabytes(file.size)}, and the limit is ${megabytes(limit)}.`;
      return { ok: false, error };
    }
    const text = await file.text().catch(() => undefined);
    if (text === undefined) {
      return {
        ok: false,
        error: `${file.name} could not be read. If it is a folder, choose the files in it.`,
      };
    }
    if (text.includes("\0")) return { ok: false, error: `${file.name} is not UTF-8 text.` };
    read.push({ path: file.name, text });
  }
  return { ok: true, value: read };
}
