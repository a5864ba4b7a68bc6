import { LIMITS } from "@/lib/domain/limits";
import type { SourceFile } from "@/lib/domain/source";
import { createDecoder, decodeText, NOT_UTF8 } from "@/lib/utils/decode-text";
import { megabytes } from "@/lib/utils/phrases";
import type { Result } from "@/lib/utils/result";
import { resultOf } from "@/lib/utils/result";

/** How a project file, a run file and a run's HTML page begin. */
export const WHETSTONE_FILE = /^\s*(<!doctype html>[\s\S]{0,1000}?)?\{\s*"format":\s*"whetstone-/i;
const OPENING = 2_000;

/** A file's first bytes as text, to tell what kind of file it is. Empty if they cannot be read. */
export async function firstBytesOf(file: File, bytes: number): Promise<string> {
  try {
    return createDecoder(NOT_UTF8)(new Uint8Array(await file.slice(0, bytes).arrayBuffer()));
  } catch {
    return "";
  }
}

export async function readBytes(
  file: File,
  limit: number = LIMITS.uploadBytes,
): Promise<Uint8Array> {
  if (file.size > limit) {
    throw new Error(
      `${file.name} is ${megabytes(file.size)}, and the limit is ${megabytes(limit)}.`,
    );
  }
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} could not be read. If it is a folder, choose the files in it.`);
  });
  return new Uint8Array(bytes);
}

export async function readFile(file: File): Promise<SourceFile> {
  const isOurs = WHETSTONE_FILE.test(await firstBytesOf(file, OPENING));
  const bytes = await readBytes(file, isOurs ? LIMITS.runFileBytes : LIMITS.uploadBytes);
  return { path: file.name, text: decodeText(bytes, file.name) };
}

/** Picked or dropped files, exactly as they were saved. */
export function readFiles(files: File[]): Promise<Result<SourceFile[]>> {
  return resultOf(Promise.all(files.map(readFile)));
}
