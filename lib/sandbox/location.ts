import type { Location } from "./protocol";

/** Each piece of a file is compiled under a name that says where it starts. */
export function pieceName({ file, line }: Location): string {
  return `piece/${encodeURIComponent(file)}/${line}`;
}

/** The innermost place in users' code that a guest's stack trace names. */
export function locationIn(stack: string): Location | undefined {
  const [, file, start, line] = /piece\/([^/]+)\/(\d+)(?::(\d+))?/.exec(stack) ?? [];
  if (!file) return undefined;
  return { file: decodeURIComponent(file), line: Number(start) + Number(line ?? 1) - 1 };
}
