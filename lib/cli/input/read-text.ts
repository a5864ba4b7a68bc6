import { LIMITS } from "@/lib/domain/limits";
import { withoutBom } from "@/lib/domain/pasted-text";
import { readSavedText } from "@/lib/server/tools/read-saved-text";

export { cannotRead } from "@/lib/server/tools/read-saved-text";

/** A file that the user named, without its byte order mark. It is never patched. */
export async function readText(path: string, limit: number = LIMITS.uploadBytes): Promise<string> {
  return withoutBom(await readSavedText(path, limit));
}
