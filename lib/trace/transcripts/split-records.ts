import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { blankFences } from "@/lib/domain/pasted-text";
import { parseOrExplain } from "@/lib/schema/parse-or-explain";
import { createDecoder, NOT_UTF8 } from "@/lib/utils/decode-text";
import { InputError } from "@/lib/utils/errors";
import { parseJson } from "@/lib/utils/json";
import { megabytes } from "@/lib/utils/phrases";

/** `line` is set in JSON Lines. */
type FileRecord = { line?: number } & ({ value: Json } | { problem: string });

const TOO_LARGE = `over the limit of ${megabytes(LIMITS.transcriptBytes)}`;

/** A line over the limit comes as `undefined`, and is never held whole. */
async function* linesOf(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<string | undefined> {
  const decode = createDecoder(`It ${NOT_UTF8}`);
  let open: string | undefined = "";
  for await (const chunk of bytes) {
    const [more = "", ...others] = decode(chunk).split("\n");
    open = open === undefined || open.length > LIMITS.transcriptBytes ? undefined : open + more;
    for (const next of others) {
      yield open;
      open = next;
    }
  }
  decode();
  yield open;
}

function recordOf(text: string | undefined, line?: number): FileRecord {
  if (text === undefined) return { line, problem: `It is ${TOO_LARGE}.` };
  const parsed = parseOrExplain(text);
  if ("value" in parsed) return { line, value: parsed.value };
  const where = line === undefined ? `on line ${parsed.line}` : `at column ${parsed.column}`;
  return { line, problem: `It is not valid JSON: ${parsed.fault} ${where}.` };
}

function isWhole(line: string): boolean {
  return /^\s*[[{]/.test(line) && /[\]}]\s*$/.test(line) && parseJson(line) !== undefined;
}

/**
 * The values in a file of JSON or JSON Lines. Lines are read as they arrive.
 * Inside one JSON value, a line that is whole cannot come first, last or after another such line.
 */
export async function* splitRecords(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<FileRecord> {
  let held: string[] | undefined = [];
  let heldSize = 0;
  let lastWasWhole = true;
  let number = 0;

  function* eachLine(lines: string[]): Generator<FileRecord> {
    for (const [index, text] of lines.entries())
      if (text.trim()) yield recordOf(text.trim(), index + 1);
  }

  for await (const read of linesOf(bytes)) {
    // A paste from an issue or a chat brings its code fence along.
    const line = read && blankFences(read);
    number += 1;
    if (!held) {
      if (line?.trim() !== "") yield recordOf(line?.trim(), number);
      continue;
    }
    heldSize += line?.length ?? Number.POSITIVE_INFINITY;
    if (line === undefined || heldSize > LIMITS.transcriptBytes) {
      throw new InputError(
        `It is one JSON value ${TOO_LARGE}. Write one transcript per line, as \`jq -c '.[]'\` does.`,
      );
    }
    held.push(line);
    if (line.trim() === "") continue;
    const whole = isWhole(line);
    if (whole && lastWasWhole) {
      yield* eachLine(held);
      held = undefined;
    }
    lastWasWhole = whole;
  }
  if (held && lastWasWhole) yield* eachLine(held);
  else if (held) yield recordOf(held.join("\n"));
}
