import { readFile, stat } from "node:fs/promises";
import { decodeText } from "@/lib/utils/decode-text";
import { InputError, messageOf } from "@/lib/utils/errors";
import { megabytes } from "@/lib/utils/phrases";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

export async function readBytes(path: string, limit: number): Promise<Uint8Array> {
  try {
    if ((await stat(path)).size > limit) {
      throw new Error(`it is over the limit of ${megabytes(limit)}`);
    }
    return await readFile(path);
  } catch (error) {
    throw cannotRead(path, error);
  }
}

/** A file that the user named, exactly as it was saved, which a patch to it depends on. */
export async function readSavedText(path: string, limit: number): Promise<string> {
  return decodeText(await readBytes(path, limit), path);
}

export function cannotRead(path: string, error: unknown): InputError {
  const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
  return new InputError(`Cannot read ${path}: ${reason}.`);
}
