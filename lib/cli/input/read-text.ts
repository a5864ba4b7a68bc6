import { readFile, stat } from "node:fs/promises";
import { LIMITS } from "@/lib/domain/limits";
import { InputError, messageOf } from "@/lib/utils/errors";
import { megabytes } from "@/lib/utils/phrases";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 text; save it as UTF-8",
};

/** The text of a file that the user named, without its byte order mark. */
export async function readText(path: string, limit: number = LIMITS.uploadBytes): Promise<string> {
  try {
    if ((await stat(path)).size > limit) {
      throw new Error(`it is over the limit of ${megabytes(limit)}`);
    }
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    throw cannotRead(path, error);
  }
}

export function cannotRead(path: string, error: unknown): InputError {
  const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ""] ?? messageOf(error);
  return new InputError(`Cannot read ${path}: ${reason}.`);
}
