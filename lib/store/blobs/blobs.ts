import { hash } from "node:crypto";
import type { Json } from "@/lib/domain/json";
import { isObject, parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { chunks } from "../database/chunks";
import type { Database } from "../database/tables";

/**
 * JSON text in pieces. Each piece is literal text, a blob, or the items of a list. Each hash in `items`
 * names a blob that lists some items' own hashes, so a list that grows or repeats adds little.
 */
export type Packed = (string | { blob: string } | { items: string[] })[];

/** Texts that are waiting to be written to the database, by hash. */
export type Blobs = Map<string, string>;

export const ITEMS_A_GROUP = 16;
/** Shorter text stays inline, because its hash and its row would take more space. */
const MIN_BLOB_LENGTH = 128;
/** Deep enough for tools that a provider wraps in a list of one, and for a source's files. */
const MAX_DEPTH = 4;

export function addBlob(blobs: Blobs, text: string): string {
  const key = hash("sha256", text, "base64url").slice(0, 22);
  blobs.set(key, text);
  return key;
}

/** Adds the blobs that list these items' hashes, and gives their own hashes. */
export function addGroups(blobs: Blobs, hashes: string[]): string[] {
  return chunks(hashes, ITEMS_A_GROUP).map((each) => addBlob(blobs, each.join()));
}

const frozenItems = new WeakMap<object, { key: string; text: string }>();

/** A frozen item, such as a tool's definition, appears in many requests, so its hash is cached. */
function addItem(blobs: Blobs, item: unknown): string {
  const isFrozen = isObject(item) && Object.isFrozen(item);
  const known = isFrozen ? frozenItems.get(item) : undefined;
  if (known) {
    blobs.set(known.key, known.text);
    return known.key;
  }
  const text = stringifyJson(item ?? null);
  const key = addBlob(blobs, text);
  if (isFrozen) frozenItems.set(item, { key, text });
  return key;
}

/** Splits a request or a setup so that each tool, message and file in it is a blob of its own. */
export function pack(value: unknown, blobs: Blobs): Packed {
  const packed: Packed = [];

  function literal(text: string): void {
    if (typeof packed.at(-1) === "string") packed[packed.length - 1] += text;
    else packed.push(text);
  }

  function list(items: unknown[]): void {
    const hashes = items.map((item) => addItem(blobs, item));
    packed.push({ items: addGroups(blobs, hashes) });
  }

  function visit(node: unknown, depth: number): void {
    if (Array.isArray(node)) {
      literal("[");
      if (node.length === 1 && depth < MAX_DEPTH) visit(node[0] ?? null, depth + 1);
      else if (node.length > 0) list(node);
      literal("]");
    } else if (isObject(node) && depth < MAX_DEPTH) {
      literal("{");
      const entries = Object.entries(node).filter(([, inner]) => inner !== undefined);
      for (const [index, [key, inner]] of entries.entries()) {
        literal(`${index > 0 ? "," : ""}${stringifyJson(key)}:`);
        visit(inner, depth + 1);
      }
      literal("}");
    } else {
      const text = stringifyJson(node);
      if (text.length < MIN_BLOB_LENGTH) literal(text);
      else packed.push({ blob: addBlob(blobs, text) });
    }
  }

  visit(value, 0);
  return packed;
}

export type BlobReader = {
  text: (hash: string) => Promise<string>;
  texts: (hashes: string[]) => Promise<string[]>;
  unpack: <Value = Json>(packed: Packed) => Promise<Value>;
};

/** It caches the blobs that it reads, so create a new reader for each task. */
export function createBlobReader(db: Database, projectId: string): BlobReader {
  const known: Blobs = new Map();

  async function read(hashes: string[]): Promise<string[]> {
    for (const some of chunks(hashes.filter((each) => !known.has(each)))) {
      const rows = await db
        .selectFrom("blobs")
        .select(["hash", "body"])
        .where("project_id", "=", projectId)
        .where("hash", "in", some)
        .execute();
      for (const row of rows) known.set(row.hash, row.body);
    }
    return hashes.map((each) => {
      const body = known.get(each);
      if (body === undefined) throw new Error(`The database has lost the blob ${each}.`);
      return body;
    });
  }

  const joined = async (hashes: string[]): Promise<string> => (await read(hashes)).join();

  return {
    text: (key) => joined([key]),
    texts: read,
    async unpack(packed) {
      let text = "";
      for (const piece of packed) {
        if (typeof piece === "string") text += piece;
        else if ("blob" in piece) text += await joined([piece.blob]);
        else text += await joined((await joined(piece.items)).split(","));
      }
      return parseJsonOrThrow(text);
    },
  };
}
