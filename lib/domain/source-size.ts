import { LIMITS } from "./limits";
import type { Source } from "./source";

export function charactersIn({ files }: Pick<Source, "files">): number {
  return files.reduce((sum, { text }) => sum + text.length, 0);
}

export function isOversized(source: Pick<Source, "files">): boolean {
  // A character takes one to three bytes, so only a long text needs its bytes counted.
  if (charactersIn(source) * 3 <= LIMITS.sourceBytes) return false;
  return new Blob(source.files.map(({ text }) => text)).size > LIMITS.sourceBytes;
}
