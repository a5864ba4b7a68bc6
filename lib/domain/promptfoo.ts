// What both the reader of tools and the reader of cases know of promptfoo's files.

import type { Json } from "./json";

const FILE_REFERENCE = /^file:\/\/(.+?)(:\w+)?$/;
const DATA_FILE = /\.(jsonl?|ya?ml|csv|txt|md|j2)$/i;

/** The path in a value such as `file://tools.yaml`. It is relative to the configuration. */
export function referenceIn(value: Json | undefined): string | undefined {
  return typeof value === "string" ? FILE_REFERENCE.exec(value.trim())?.[1] : undefined;
}

/** Any other file that a configuration names is code, which is never run, or is not text. */
export function isDataFile(path: string): boolean {
  return DATA_FILE.test(path);
}

/** The file that a configuration's first tools are in, if they are not in the configuration. Read without a parser. */
export function toolFileIn(text: string): string | undefined {
  if (!/^\s*"?(providers|targets)"?\s*:/m.test(text)) return undefined;
  const first =
    /^[ \t]+(?:- )?["']?(?:tools|functions)["']?\s*:\s*(?:&\S+\s+)?(?:[-[]\s*)?["']?([^\s"',\]}]*)/m;
  return referenceIn(first.exec(text)?.[1]);
}
