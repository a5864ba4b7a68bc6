import { readBytes, readFile } from "@/components/file-import/read-files";
import type { SourceFile } from "@/lib/domain/source";
import { isWorkbook } from "@/lib/domain/workbooks";
import { type Result, resultOf } from "@/lib/utils/result";

async function readCaseFile(file: File): Promise<SourceFile[]> {
  if (!isWorkbook(file.name)) return [await readFile(file)];
  const { sheetsOf } = await import("@/lib/experiments/cases/workbook");
  return sheetsOf(file.name, await readBytes(file));
}

/** Each sheet of a workbook becomes a file, so that one can be removed. */
export function readCaseFiles(files: File[]): Promise<Result<SourceFile[]>> {
  return resultOf(Promise.all(files.map(readCaseFile)).then((all) => all.flat()));
}
