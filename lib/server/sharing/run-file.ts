import type { JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { RunSetup } from "@/lib/domain/run";
import { type PackedConversation, RUN_FILE_FORMAT, RunFile } from "@/lib/domain/run-file";
import { storedListBytes } from "@/lib/store/blobs/packed-requests";
import { conversationIn, itemAt } from "@/lib/trace/run-file";
import { memoized } from "@/lib/utils/collections";
import { mapInTurns } from "@/lib/utils/event-loop";
import { stringifyJson } from "@/lib/utils/json";
import { checkInput, checkSize } from "../check-input";

export const RUN_FILE = "whetstone-run";

/** The bytes of a value when it is written out, and of the references by which the store holds it. */
type Size = { written: number; stored: number };

/** Checks every reference, and that a small file does not name one large part a million times. */
function checkRequests({ lists, runs }: PackedConversation, partTexts: string[]): void {
  const listSizes: Size[] = [];
  const partSize = (index: number): number => itemAt(partTexts, index).length;
  for (const { after, items } of lists) {
    // Only an earlier list is found here, so no list can contain itself.
    const before = after === undefined ? { written: 0, stored: 0 } : itemAt(listSizes, after);
    listSizes.push({
      written: items.reduce((sum, index) => sum + partSize(index), before.written),
      stored: before.stored + storedListBytes(items.length),
    });
  }
  let stored = 0;
  for (const request of runs.flatMap(({ requests = {} }) => Object.values(requests))) {
    let written = 0;
    for (const field of Object.values(request)) {
      const size =
        typeof field === "number"
          ? { written: partSize(field), stored: 0 }
          : itemAt(listSizes, field.list);
      written += size.written;
      stored += size.stored;
    }
    checkSize(written, LIMITS.runFileBytes, "One of this conversation's requests");
  }
  checkSize(stored, LIMITS.runFileBytes, "The index of this conversation's requests");
}

export function readRunFile(file: JsonObject): PackedConversation {
  const conversation = conversationIn(checkInput(RunFile, file, "The run file"));
  checkRequests(
    conversation,
    conversation.parts.map((part) => stringifyJson(part)),
  );
  return conversation;
}

/** A JSON array in pieces, from the JSON of its items. */
export function jsonList(items: string[]): string[] {
  return ["[", ...items.map((item, index) => (index > 0 ? `,${item}` : item)), "]"];
}

const listed = (name: string, items: string[]): string[] => [`,"${name}":`, ...jsonList(items)];

/** The file's text in pieces, since joining or encoding it all at once would block the server. */
export async function writeRunFile(conversation: PackedConversation): Promise<string[]> {
  const setups = new Map<string, number>();
  const indexOf = memoized((setup: RunSetup) => {
    const text = stringifyJson(setup);
    if (!setups.has(text)) setups.set(text, setups.size);
    return setups.get(text);
  });
  const runs = await mapInTurns(conversation.runs, ({ requests = {}, ...run }) =>
    stringifyJson({ ...run, setup: indexOf(run.setup), requests }),
  );
  const parts = await mapInTurns(conversation.parts, (part) => stringifyJson(part));
  const pieces = [
    `{"format":"${RUN_FILE}","version":${RUN_FILE_FORMAT}`,
    ...listed("setups", [...setups.keys()]),
    ...listed("parts", parts),
    `,"lists":${stringifyJson(conversation.lists)}`,
    ...listed("runs", runs),
    "}\n",
  ];
  // No file is written that could not be read again.
  checkRequests(conversation, parts);
  const bytes = pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
  checkSize(bytes, LIMITS.runFileBytes, "As a file, this conversation");
  return pieces;
}
