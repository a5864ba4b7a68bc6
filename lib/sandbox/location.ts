import type { Location } from "./protocol";

/** The file name under which a chunk is compiled, so that stack traces say where it starts. */
export function chunkName({ file, line }: Location): string {
  return `chunk/${encodeURIComponent(file)}/${line}`;
}

/** The innermost location in users' code in a stack trace from the VM. */
export function locationIn(stack: string): Location | undefined {
  const [, file, start, line] = /chunk\/([^/]+)\/(\d+)(?::(\d+))?/.exec(stack) ?? [];
  if (!file) return undefined;
  return { file: decodeURIComponent(file), line: Number(start) + Number(line ?? 1) - 1 };
}
