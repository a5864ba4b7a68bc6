import type { RunEvent } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import type { PackedConversation, PackedRun, RequestParts, RunFile } from "@/lib/domain/run-file";
import { mapValues } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";

export function itemAt<Item>(items: Item[], index: number): Item {
  const item = items[index];
  if (item !== undefined) return item;
  throw new InputError(`The run file is not valid. It refers to a part that it lacks: ${index}.`);
}

/** The conversation in a run file of any version. It copies nothing. */
export function conversationIn({ setups, parts, runs, ...file }: RunFile): PackedConversation {
  const lists = [...file.lists];
  return {
    parts,
    lists,
    runs: runs.map((run) => ({
      ...run,
      setup: itemAt(setups, run.setup),
      requests: mapValues(run.requests, (request) =>
        mapValues(request, (field) =>
          Array.isArray(field) ? { list: lists.push({ items: field }) - 1 } : field,
        ),
      ),
    })),
  };
}

function itemsOf({ parts, lists }: RequestParts, list: number): Json[] {
  const pieces: number[][] = [];
  for (let at: number | undefined = list; at !== undefined; at = itemAt(lists, at).after) {
    pieces.push(itemAt(lists, at).items);
  }
  return pieces.reverse().flatMap((items) => items.map((index) => itemAt(parts, index)));
}

/** One event, with its request written out if it has one. */
export function wholeEvent(from: RequestParts, run: PackedRun, seq: number): RunEvent | undefined {
  const event = run.events.find((each) => each.seq === seq);
  const request = run.requests?.[seq];
  if (event?.type !== "step-request" || !request) return event;
  const body = mapValues(request, (field) =>
    typeof field === "number" ? itemAt(from.parts, field) : itemsOf(from, field.list),
  );
  return { ...event, body };
}
