// Moves a conversation's requests out of blobs and into them, without building the full text of any request.
import { randomUUID } from "node:crypto";
import type { Json } from "@/lib/domain/json";
import type { PackedRequest, RequestParts } from "@/lib/domain/run-file";
import { mapValues } from "@/lib/utils/collections";
import { isObject, parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import {
  addBlob,
  addGroups,
  type BlobReader,
  type Blobs,
  ITEMS_A_GROUP,
  type Packed,
  pack,
} from "./blobs";

/** A hash in quotes, and a comma. */
const REFERENCE_BYTES = 25;
/** A placeholder for a blob while the text around it is parsed. It cannot occur in a user's text. */
const MARK = randomUUID();
const MARKED = new RegExp(`"${MARK}(\\d+)"`);

/** The bytes that a request needs to refer to this many items of a list. */
export function storedListBytes(items: number): number {
  return Math.max(1, Math.ceil(items / ITEMS_A_GROUP)) * REFERENCE_BYTES;
}

/** Splits a packed object by its fields, and reads no blob. */
function fieldsOf(packed: Packed): Record<string, Packed> {
  const outline = parseJsonOrThrow(
    packed.map((piece, at) => (typeof piece === "string" ? piece : `"${MARK}${at}"`)).join(""),
  );
  return mapValues(isObject(outline) ? outline : {}, (field) =>
    stringifyJson(field)
      .split(MARKED)
      .map((text, at) => (at % 2 === 0 ? text : (packed[Number(text)] ?? ""))),
  );
}

function groupsOf([opening, list, closing, ...rest]: Packed): string[] | undefined {
  const isList = opening === "[" && closing === "]" && rest.length === 0;
  return isList && typeof list === "object" && "items" in list ? list.items : undefined;
}

export type RequestReader = RequestParts & {
  /** Adds what is new in a stored request to the parts and lists. */
  add: (body: Packed) => Promise<PackedRequest>;
};

/** `standIn` gives the text to put in the place of a field that is not to be read. */
export function createRequestReader(
  blobs: BlobReader,
  standIn: (field: string) => string | undefined,
): RequestReader {
  const { parts, lists }: RequestParts = { parts: [], lists: [] };
  const knownParts = new Map<string, number>();
  /** For a list, or `undefined` for the empty one: the list that each further group makes of it. */
  const longerLists = new Map<number | undefined, Map<string, number>>();

  async function addPart(packed: Packed): Promise<number> {
    const key = stringifyJson(packed);
    const index = knownParts.get(key) ?? parts.push(await blobs.unpack<Json>(packed)) - 1;
    knownParts.set(key, index);
    return index;
  }

  async function extend(after: number | undefined, group: string): Promise<number> {
    const items: number[] = [];
    for (const blob of (await blobs.text(group)).split(",")) items.push(await addPart([{ blob }]));
    const list = lists.push({ after, items }) - 1;
    longerLists.set(after, (longerLists.get(after) ?? new Map()).set(group, list));
    return list;
  }

  async function addField(packed: Packed): Promise<PackedRequest[string]> {
    let list: number | undefined;
    for (const group of groupsOf(packed) ?? []) {
      list = longerLists.get(list)?.get(group) ?? (await extend(list, group));
    }
    return list === undefined ? addPart(packed) : { list };
  }

  return {
    parts,
    lists,
    async add(body) {
      const fields: [string, PackedRequest[string]][] = [];
      for (const [name, packed] of Object.entries(fieldsOf(body))) {
        const text = standIn(name);
        fields.push([name, await addField(text === undefined ? packed : [stringifyJson(text)])]);
      }
      return Object.fromEntries(fields);
    },
  };
}

/**
 * Packs a conversation's requests for the store. A blob is added only for the first request that
 * needs it, so they must all be stored, in order and in one project.
 */
export function createRequestPacker({
  parts,
  lists,
}: RequestParts): (request: PackedRequest, blobs: Blobs) => Packed {
  const packedParts: Packed[] = [];
  const itemHashes: string[] = [];
  const ownGroups: string[][] = [];

  function groupsFor(list: number, blobs: Blobs): string[] {
    const hashOf = (index: number): string =>
      (itemHashes[index] ??= addBlob(blobs, stringifyJson(parts[index])));
    const pieces: string[][] = [];
    for (let at: number | undefined = list; at !== undefined; at = lists[at]?.after) {
      const groups = ownGroups[at] ?? addGroups(blobs, lists[at]?.items.map(hashOf) ?? []);
      ownGroups[at] = groups;
      pieces.push(groups);
    }
    return pieces.reverse().flat();
  }

  function packField(field: PackedRequest[string], blobs: Blobs): Packed {
    if (typeof field === "number") {
      packedParts[field] ??= pack(parts[field], blobs);
      return packedParts[field];
    }
    const items = groupsFor(field.list, blobs);
    return items.length > 0 ? ["[", { items }, "]"] : ["[]"];
  }

  return (request, blobs) => [
    "{",
    ...Object.entries(request).flatMap(([name, field], at) => [
      `${at > 0 ? "," : ""}${stringifyJson(name)}:`,
      ...packField(field, blobs),
    ]),
    "}",
  ];
}
