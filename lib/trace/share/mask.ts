import type { JsonObject } from "@/lib/domain/json";
import { type Found, replaceSecrets, type TextKind } from "@/lib/domain/secrets/find-secrets";
import {
  describesSecret,
  isSecretValue,
  kindOfName,
  type NameKind,
  startsWithVerb,
} from "@/lib/domain/secrets/names";
import { asText, isNumeric, isObject, stringifyJson } from "@/lib/utils/json";

/** Hides keys. The text keeps its length, so a masked stream can be cut where the plain one was. */
export type Mask = (text: string, kind?: TextKind) => string;

/** Anything shorter may be part of another word by chance. */
const LONG_SECRET = 8;
/** Hiding a secret such as "postgres" or "8080" everywhere would spoil ordinary text. */
const ORDINARY = /^(.{0,3}|[A-Z]?[a-z]{1,12}|[A-Z]{1,12}|[\d.]{1,5})$/s;
/** Enough earlier text to know that a private key's block is still open. */
const CONTEXT = 4096;

// Printable ASCII but for the space and JSON's punctuation.
const TOKEN_CHARACTER = /[!#-+\--Z\\^-z|~]/;
const NAMES_SECRET =
  /(?:(?:key|secret|passw(?:or)?d|authorization|token|\bpin)\\*["']?\s{0,4}[:=]\s{0,4}\\*["']?|\bBearer +|:\/\/[^\s/:]*:)$/i;

const hidden = (text: string): string => "•".repeat(text.length);

/** Where a secret is hidden: anywhere, as a whole word, or only as a whole word after a secret's name. */
type MatchMode = "anywhere" | "word" | "named";

function matchModeOf(secret: string): MatchMode {
  if (ORDINARY.test(secret)) return "named";
  return secret.length < LONG_SECRET ? "word" : "anywhere";
}

function hideSecret(text: string, secret: string, mode: MatchMode): string {
  if (mode === "anywhere") return text.replaceAll(secret, hidden);
  return text.replaceAll(secret, (_, at: number) => {
    if (mode === "named" && !NAMES_SECRET.test(text.slice(Math.max(0, at - 40), at))) return secret;
    const before = text.slice(Math.max(0, at - 3), at).replace(/(\\[nrt]|%[\dA-F]{2})$/, " ");
    const neighbours = before.slice(-1) + text.charAt(at + secret.length);
    return /[a-z\d]/i.test(neighbours) ? secret : hidden(secret);
  });
}

function maskSecrets(secrets: string[], reach = matchModeOf): (text: string) => string {
  const longestFirst = [...new Set(secrets)]
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map((secret) => [secret, reach(secret)] as const);
  return (text) => longestFirst.reduce((rest, each) => hideSecret(rest, ...each), text);
}

function standIn(secret: string, { isNumberLiteral }: Found): string {
  if (!isNumberLiteral) return hidden(secret);
  return secret.length > 2 ? `"${hidden(secret.slice(2))}"` : "0".padEnd(secret.length);
}

/** Hides these secrets, any text that looks like a key, and any value after a secret's name. */
export function maskKeys(secrets: string[]): Mask {
  const known = maskSecrets(secrets);
  return (text, kind) => {
    // Each pass reads the plain text, since dots from one could hide a name or a key from the other.
    const [found, stored] = [replaceSecrets(text, standIn, kind), known(text)];
    if (found === text || stored === text) return found === text ? stored : found;
    return stored.replace(/[^•]+/g, (plain, at) => found.slice(at, at + plain.length));
  };
}

/** A copy with each text changed. `name` is that of the field that holds it. */
export function mapText<Value>(
  value: Value,
  change: (text: string, name: string) => string,
): Value {
  function visit(node: unknown, name: string): unknown {
    if (typeof node === "string") return change(node, name);
    if (Array.isArray(node)) return node.map((item) => visit(item, name));
    if (!isObject(node)) return node;
    return Object.fromEntries(
      Object.entries(node).map(([key, inner]) => [change(key, ""), visit(inner, key)]),
    );
  }
  return visit(value, "") as Value;
}

/** Hides only these secrets, and none that could be an ordinary word: for code and schemas. */
export function maskStoredSecrets<Value>(value: Value, secrets: string[]): Value {
  const distinctive = secrets.filter((secret) => !ORDINARY.test(secret));
  return distinctive.length > 0 ? mapText(value, maskSecrets(distinctive)) : value;
}

/** Hides the secrets that a server was sent in what it answers. There, a long word does not match by chance. */
export function maskEchoes<Value>(value: Value, secrets: string[]): Value {
  if (secrets.length === 0) return value;
  const spellings = secrets.flatMap((secret) => [
    secret,
    encodeURIComponent(secret),
    stringifyJson(secret).slice(1, -1),
  ]);
  const mask = maskSecrets(spellings, (secret) =>
    secret.length < LONG_SECRET ? matchModeOf(secret) : "anywhere",
  );
  return mapText(value, (text, name) => {
    const lead = kindOfName(name) ? "secret=" : "";
    return mask(lead + text).slice(lead.length);
  });
}

type ColumnKinds = (NameKind | undefined)[];

const SCHEMA_TYPE = /^(object|array|string|number|integer|boolean)$/;
const SCHEMA_FIELD = /^(input_?schema|output_?schema|parameters)$/i;

function isSchema({ type, properties, $schema }: JsonObject): boolean {
  const isTyped = typeof type === "string" && SCHEMA_TYPE.test(type);
  return typeof $schema === "string" || (isTyped && isObject(properties));
}

function describesTool(node: JsonObject): boolean {
  return "name" in node && Object.keys(node).some((key) => SCHEMA_FIELD.test(key));
}

/** Lists of variables and headers give a name as `{ name: "DB_PASSWORD", value: "…" }`. */
function nameOfField(node: JsonObject, key: string): string {
  const given = /^value$/i.test(key) && (node.name ?? node.Name ?? node.key ?? node.Key);
  return typeof given === "string" ? given : key;
}

/** In `["--password", "…"]` and `["X-Api-Key", "…"]`, an item is named by the one before it. */
function kindOfItem(list: unknown[], at: number): NameKind | undefined {
  const [name, item] = [list[at - 1], list[at]];
  if (typeof name !== "string" || typeof item !== "string") return undefined;
  const isFlag = /^--[\w-]+$/.test(name) && !item.startsWith("-") && !/^--(no|skip)-/.test(name);
  if (isFlag && !startsWithVerb(name)) return kindOfName(name);
  const isHeader = list.length === 2 && /^(authorization|(set-)?cookie|x-[\w-]+)$/i.test(name);
  return isHeader && kindOfName(name) ? "ambiguous" : undefined;
}

/** What a table's column names say about their values. A column is a name, or has one. */
function kindsOfColumns(columns: unknown): ColumnKinds {
  if (!Array.isArray(columns) || kindOfItem(columns, 1)) return [];
  return columns.map((column) => {
    const name = isObject(column) ? column.name : column;
    return typeof name === "string" && /^[\w -]+$/.test(name) ? kindOfName(name) : undefined;
  });
}

/** Masks a value that is shared or exported: every text in it, and whatever stands under a secret's name. */
export function maskValue<Value>(value: Value, mask: Mask): Value {
  const maskSchema = (node: unknown): unknown => mapText(node, (text) => mask(text, "schema"));

  function visitRow(row: unknown, name: string, columns: ColumnKinds, kind?: NameKind): unknown {
    if (!Array.isArray(row) || !columns.some(Boolean)) return visit(row, name, kind);
    return row.map((cell, at) => visit(cell, name, kindOfItem(row, at) ?? columns[at] ?? kind));
  }

  function visit(node: unknown, name: string, kind?: NameKind): unknown {
    if (typeof node === "string") {
      return kind && isSecretValue(kind, node) ? hidden(node) : mask(node);
    }
    if (isNumeric(node)) {
      const isCount = name === "pass" || startsWithVerb(name);
      return kind && !isCount && isSecretValue(kind, asText(node)) ? hidden(asText(node)) : node;
    }
    if (Array.isArray(node)) {
      // A spreadsheet comes as a list of rows, of which the first names the columns.
      const columns = kindsOfColumns(node[0]);
      return node.map((item, at) =>
        visitRow(item, name, at > 0 ? columns : [], kindOfItem(node, at) ?? kind),
      );
    }
    if (!isObject(node)) return node;
    const isParameter = kind && typeof node.type === "string" && SCHEMA_TYPE.test(node.type);
    if (isSchema(node) || (isParameter && !("value" in node))) return maskSchema(node);
    const isTool = describesTool(node);
    const isSource = node.kind === "files" && Array.isArray(node.files);
    const inherited = kind === "secret" && !startsWithVerb(name) ? kind : undefined;
    const columns = kindsOfColumns(node.columns ?? node.fields ?? node.headers);

    function visitField(key: string, inner: unknown): unknown {
      if (isSource) return mapText(inner, (text) => mask(text, "code"));
      if (isTool && /^(description|\w+_?schema)$/i.test(key)) return maskSchema(inner);
      if (columns.some(Boolean) && /^(rows|data|values)$/.test(key) && Array.isArray(inner)) {
        return inner.map((row) => visitRow(row, key, columns, inherited));
      }
      const field = nameOfField(node as JsonObject, key);
      return visit(
        inner,
        field,
        describesSecret(key) ? undefined : (inherited ?? kindOfName(field)),
      );
    }
    return Object.fromEntries(
      Object.entries(node).map(([key, inner]) => [mask(key), visitField(key, inner)]),
    );
  }
  return visit(value, "") as Value;
}

/** Where the last word starts. Until it ends, it could still turn out to be a key. */
export function lastWordAt(text: string): number {
  let at = text.length;
  while (at > 0 && TOKEN_CHARACTER.test(text.charAt(at - 1))) at -= 1;
  return at;
}

/** Masks text that comes in pieces, by holding back each last word until the next piece ends it. */
export function maskStream(mask: Mask): (piece: string) => string {
  let before = "";
  let held = "";
  return (piece) => {
    const end = lastWordAt(piece);
    if (end === 0) {
      held += piece;
      return "";
    }
    const text = before + held + piece.slice(0, end);
    const shown = mask(text).slice(before.length);
    before = text.slice(-CONTEXT);
    held = piece.slice(end);
    return shown;
  };
}
