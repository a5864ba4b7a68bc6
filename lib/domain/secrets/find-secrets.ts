import {
  describesSecret,
  isSecretValue,
  kindOfName,
  NAME_HINT,
  type NameKind,
  SCHEME,
  startsWithVerb,
} from "./names";
import { SHAPES } from "./shapes";
import { secretCells } from "./table-columns";

/** In code, a bare word is a variable. A schema only describes values, so no name marks one there. */
export type TextKind = "code" | "schema";

export type Found = {
  start: number;
  end: number;
  name: string;
  /** A number in code or JSON, where dots alone would be a syntax error. */
  isNumberLiteral?: boolean;
};

const HINT = new RegExp(String.raw`(?:${NAME_HINT.source})[\w-]{0,40}`, "gi");
const NAME_CHARACTER = /[\w-]/;
/** From the end of a name to its value: `": `, ` = `, `: string = `, `"] = `, `", "value": `, `" value=` or `>`. */
const SEPARATOR =
  /(\\{0,15}["'`])?(?:\]|\*\*)?(?:(?:: ?str(?:ing)?)?[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:|\/\/))(?:\*\* )?(?:\s{0,40}(?=["'`])|[ \t]{0,40})| ?(?:\?\?|\|\|) ?(?=["'`])|,(?:\s|\\+n){0,40}\\{0,15}["']?[Vv]alue\\{0,15}["']?: ?|, ?(?=\\*["'])|>| [Vv]alue=| is:? | \| | )/y;
const OPENING = /(\[\s{0,40})?(\\{0,15})(["'`])/y;
const NEXT_ITEM = /\s{0,40},\s{0,40}()(\\{0,15})(["'`])/y;
/** After a label such as `"Password: "`, the quote ends a string and code follows. */
const AFTER_STRING = /^(?:\s*[+,;)\]}]|[ \t]*[\r\n]|\.\w+\()/;
const LINE_END = /[\r\n]|\\{1,15}[nr]/;
const REFERENCE =
  /^(?:\$?\{|\$\(|[[(<|>]|(?:process|os|env|this|self|z)\.\w|[\w.]+\((?:["')]|\w+[,)]))/;
const PROSE =
  /^(?:the|an?|your|is|was|must|should|not?|too|yes|expected|required|invalid|missing|please|this|see|str|string|number|boolean)(?=[.,]?(?:\s|\\[nr]|$)|["')])/i;
const HEADER = /authorization|cookie/i;
const HEADER_END = /\\{0,15}["'`](?=[)}\]]|,\s*\\*["']|$|\s)/;
const FIELD_END = /\\{0,15}["'`](?=[,;)}\]]|$)|[;&,](?=[A-Za-z_]{3,30}=)|[,;]$/;
const OBJECT = /\{(?:[^{}]|\{[^{}]*\})*/y;
const MAX_OBJECT_LENGTH = 4_000;
const FIELD = /([\w-]{1,60})\\{0,15}["']?: ?(?:(\\{0,15})(["'])|(-?\d[\d.]*))/g;
const SCHEMA_KEYWORD =
  /\$ref|anyOf|oneOf|enum|type\W{1,30}(?:string|object|number|integer|boolean|array|null)\b/;
/** YAML's `|` and the indented lines after it. */
const BLOCK = /[|>][+-]?\r?\n([ \t]{1,80}).*(?:\r?\n\1.*){0,200}/y;
/** What may stand before a name that starts its line: `export `, a list's dash, or `spring.mail.`. */
const LINE_START = /(?:^|\n|\\n) *(?:export |ENV |- )?(?:[\w-]{1,30}\.){0,6}$/;
const NEAR = 300;
const MAX_BARE_VALUE_LENGTH = 20_000;

/** Where a string ends. In JSON inside a string, each quote has `escapes` backslashes before it. */
function closingAt(text: string, from: number, quote: string, escapes: number): number {
  let backslashes = 0;
  for (let at = from; at < text.length; at++) {
    const character = text[at];
    if (character === "\n" && quote !== "`") return at;
    if (character === quote && backslashes % (2 * escapes + 2) <= escapes)
      return at - Math.min(escapes, backslashes);
    backslashes = character === "\\" ? backslashes + 1 : 0;
  }
  return text.length;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** A name that may be a secret's, and what stands around it. */
type Label = {
  name: string;
  kind: NameKind;
  before: string;
  separator: string;
  isQuoted: boolean;
  startsLine: boolean;
  valueAt: number;
};

function labelAt(text: string, hintAt: number, end: number): Label | undefined {
  const [separator, quote] = matchAt(SEPARATOR, text, end) ?? [];
  if (separator === undefined) return undefined;
  let start = hintAt;
  while (hintAt - start < 60 && NAME_CHARACTER.test(text.charAt(start - 1))) start -= 1;
  if (text[start - 1] === "\\") start += 1;
  const name = text.slice(start, end);
  const before = text.slice(Math.max(0, start - 12), start);
  const isInQuery = /[?&]$/.test(before) && /^(key|sig|(x-\w+-)?signature)$/i.test(name);
  const [qualifier = ""] = before.match(/\b(api|access|secret|private|license|refresh) $/i) ?? [];
  const kind = isInQuery ? "ambiguous" : kindOfName(qualifier + name);
  if (!kind) return undefined;
  const valueAt = end + separator.length;
  if (separator.endsWith(" | ") && !/\| [\w ]*$/.test(before)) return undefined;
  // In a sentence, as in "with password hunter2", only a word with a digit in it is taken for one.
  const isInSentence =
    /^password$/i.test(name) &&
    /^["'`]?(?=\S*\d)\S*[a-z]/i.test(text.slice(valueAt, valueAt + 40).split(" ", 1)[0] ?? "");
  if (separator === " " && !name.startsWith("--") && !isInSentence) return undefined;
  if (separator === ">" && !before.endsWith("<")) return undefined;
  // Two strings in a row are a name and its value only as a flag, or as a header that is set.
  const isPair =
    name.startsWith("--") ||
    SCHEME.test(text.slice(valueAt + 1, valueAt + 20)) ||
    /value/i.test(separator) ||
    /(?:set|append|Header)\(["']$/.test(before);
  if (separator.includes(",") && !(quote && isPair)) return undefined;
  // One branch of a conditional expression.
  if (/\s\? ["'`]?(\w+ )?$/.test(before)) return undefined;
  return {
    name,
    kind,
    before,
    separator,
    isQuoted: Boolean(quote),
    startsLine: LINE_START.test(text.slice(Math.max(0, start - 100), start)),
    valueAt,
  };
}

/** The string after a label, or each string of a list. */
function quotedValues(text: string, label: Label, first: RegExpExecArray): Found[] {
  const found: Found[] = [];
  let opening: RegExpExecArray | null = first;
  while (opening) {
    const [{ length }, , escapes = "", quote = ""]: RegExpExecArray = opening;
    const start: number = opening.index + length;
    if (!label.isQuoted && AFTER_STRING.test(text.slice(start, start + 20))) {
      const line =
        text
          .slice(Math.max(0, start - NEAR), start)
          .split("\n")
          .at(-1) ?? "";
      if (line.split(quote).length % 2 === 1) break;
    }
    const end = closingAt(text, start, quote, escapes.length);
    const value = text.slice(start, end);
    // A string that is still open may be the first part of anything.
    const kind = end === text.length && label.kind === "ambiguous" ? "secret" : label.kind;
    const isTemplate = quote === "`" && value.includes("${");
    if (!isTemplate && isSecretValue(kind, value)) found.push({ start, end, name: label.name });
    opening = first[1] ? matchAt(NEXT_ITEM, text, end + escapes.length + 1) : null;
  }
  return found;
}

/** The values in an object such as `"secrets": { "stripe": "…" }`, unless it is a schema. */
function valuesInObject(text: string, { name, valueAt }: Label): Found[] {
  const [body = ""] = matchAt(OBJECT, text.slice(valueAt, valueAt + MAX_OBJECT_LENGTH), 0) ?? [];
  if (SCHEMA_KEYWORD.test(body)) return [];
  const found: Found[] = [];
  for (let field = matchAt(FIELD, body, 0); field; field = FIELD.exec(body)) {
    const [, key = "", escapes = "", quote, digits = ""] = field;
    const start = valueAt + FIELD.lastIndex - digits.length;
    const end = quote ? closingAt(text, start, quote, escapes.length) : start + digits.length;
    FIELD.lastIndex = end - valueAt + 1;
    if (!describesSecret(key) && isSecretValue("secret", text.slice(start, end))) {
      found.push({ start, end, name, isNumberLiteral: !quote });
    }
  }
  return found;
}

/** How a value with no quotes ends depends on where it stands. */
function endPatternOf(label: Label, isCode: boolean): RegExp {
  const { name, kind, before, separator, isQuoted, startsLine } = label;
  if (separator === ">") return /[^<\r\n]*/y;
  if (isQuoted && /["'`]$/.test(before)) return /-?[\d.]*/y;
  if (/[?&]$/.test(before)) return /[^\s&#"'`\\]*/y;
  // A scheme, then one credential or a list of fields.
  if (HEADER.test(name)) return /(?:[A-Za-z][\w-]{1,30} )?(?:\S{1,4000}[,;] ){0,50}\S*/y;
  if (startsLine && kind === "secret" && separator.startsWith(":")) return /(?:(?! #|, \w+: ).)*/y;
  if (kind === "secret" && separator.trim() === "=" && !isCode) {
    // In a file of settings, or a string that holds one setting, a value may have spaces in it.
    if (startsLine || before.endsWith('"')) return /\S*(?:(?<!") +(?!#|[\w.-]+=)\S+){0,24}/y;
    // So may one in a connection string.
    if (before.endsWith(";")) return /[^;\r\n"]{0,100} [^;\r\n"]{1,100}(?=;)|\S*/y;
  }
  // A passphrase is a line of plain words. Anything else ends at the first space.
  return /[A-Za-z]{1,20}(?: [A-Za-z]{1,20}){1,24}(?=[ \t]*(?:$|[\r\n"]|\\+[nr"]))|\S*/y;
}

/** The value that `text` starts with. It ends with its line, its string, or where the next field starts. */
function readBare(text: string, label: Label, isCode: boolean): string {
  const [words = ""] = matchAt(endPatternOf(label, isCode), text, 0) ?? [];
  const [inLine = ""] = words.split(LINE_END, 1);
  const [own = ""] = inLine.split(HEADER.test(label.name) ? HEADER_END : FIELD_END, 1);
  return isCode ? (own.split(/["'`]|\\?\$\{/, 1)[0] ?? "") : own.trimEnd();
}

function bareValue(text: string, label: Label, isCode: boolean): Found | undefined {
  const { name, before, separator, isQuoted, valueAt: start } = label;
  const opening = text.slice(start, start + 60);
  const [block] = (!isCode && label.kind === "secret" && matchAt(BLOCK, text, start)) || [];
  if (block) return { start: start + block.indexOf("\n") + 1, end: start + block.length, name };
  const isVariable =
    separator === "=" && !/[a-z]/.test(name) && !/(const|let|var) $|[.,]$/.test(before);
  const isReference = isVariable && !isCode ? /^\$[{(]/.test(opening) : REFERENCE.test(opening);
  if (isReference || (!separator.endsWith("=") && !/phrase/i.test(name) && PROSE.test(opening)))
    return undefined;
  const [digits] = opening.match(/^-?\d+(?:\.\d+)?(?:e[+-]?\d+)?(?=\s*(?:[,;})\]]|$))/) ?? [];
  if (digits && (isCode || separator[0] === '"') && !/[?&]$/.test(before)) {
    // In code, a small number is a count or a status.
    const isSecret =
      isSecretValue(isCode ? "ambiguous" : label.kind, digits) && label.kind !== "if-random";
    return isSecret
      ? { start, end: start + digits.length, name, isNumberLiteral: true }
      : undefined;
  }
  if (isCode) {
    // Only what is clearly inside a string or a comment.
    const isText =
      isVariable || /[?&]$/.test(before) || name.startsWith("--") || SCHEME.test(opening);
    if (!isText) return undefined;
  }
  // Reading far ahead only for a value that is long keeps the search linear.
  const near = readBare(text.slice(start, start + NEAR), label, isCode);
  const isLong = near.length > NEAR - 20 && label.kind !== "if-random";
  const value = isLong
    ? readBare(text.slice(start, start + MAX_BARE_VALUE_LENGTH), label, isCode)
    : near;
  // "The password is wrong" and "--token to sign in" are sentences.
  const isSentence = /^ (is|\| )/.test(separator) || (separator === " " && value.includes(" "));
  const [word = ""] = value.split(" ", 1);
  const secret = isSentence ? word.replace(/[.,;:]$/, "") : value;
  if (
    isSentence &&
    /^[A-Za-z][a-z'-]*[!?)]?$/.test(secret) &&
    (separator !== " " || secret.length < 6)
  )
    return undefined;
  if (separator === " " && /^(-|[A-Z_]+$)/.test(secret)) return undefined;
  if (isQuoted && secret === "") return undefined;
  return isSecretValue(label.kind, secret)
    ? { start, end: start + secret.length, name }
    : undefined;
}

function valuesAfter(text: string, label: Label, isCode: boolean): Found[] {
  const opening = matchAt(OPENING, text, label.valueAt);
  if (opening) return quotedValues(text, label, opening);
  if (!/^\{(?:\s|\\|["']|\w+: )/.test(text.slice(label.valueAt, label.valueAt + 60))) {
    return [bareValue(text, label, isCode) ?? []].flat();
  }
  // In code, a field that holds an object is mostly a tool or a parameter.
  const isData = !isCode || label.separator.includes("=");
  const holdsSecrets = isData && label.kind === "secret" && !startsWithVerb(label.name);
  return holdsSecrets ? valuesInObject(text, label) : [];
}

function namedValues(text: string, isCode: boolean): Found[] {
  const found: Found[] = [];
  for (let hint = matchAt(HINT, text, 0); hint; ) {
    const end = hint.index + hint[0].length;
    const label = labelAt(text, hint.index, end);
    const values = label ? valuesAfter(text, label, isCode) : [];
    for (const value of values) {
      const scheme = text.slice(value.start, Math.min(value.end, value.start + 20)).match(SCHEME);
      const isScheme = SCHEME.test(`${text.slice(value.start, value.end)} `) && !scheme;
      if (!isScheme) found.push({ ...value, start: value.start + (scheme?.[0].length ?? 0) });
    }
    hint = matchAt(HINT, text, values.at(-1)?.end ?? end);
  }
  return found;
}

function valuesInTables(text: string): Found[] {
  const found: Found[] = [];
  for (let hint = matchAt(HINT, text, 0); hint; ) {
    const end = hint.index + hint[0].length;
    const table = secretCells(text, hint.index, end);
    for (const cell of table?.cells ?? []) found.push({ ...cell, name: hint[0] });
    hint = matchAt(HINT, text, table?.end ?? end);
  }
  return found;
}

/** Whatever has the shape of a key or stands under a secret's name, in order and without overlaps. */
export function findSecrets(text: string, kind?: TextKind): Found[] {
  const named = kind === "schema" ? [] : namedValues(text, kind === "code");
  const all = kind ? named : named.concat(valuesInTables(text));
  for (const [name, shape] of text.length < 8 ? [] : SHAPES) {
    for (let match = matchAt(shape, text, 0); match; match = shape.exec(text)) {
      all.push({ start: match.index + (match[1]?.length ?? 0), end: shape.lastIndex, name });
    }
  }
  const merged: Found[] = [];
  for (const found of all.sort((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && found.start < last.end) last.end = Math.max(last.end, found.end);
    else merged.push(found);
  }
  return merged;
}

/** The text with each secret in it replaced. */
export function replaceSecrets(
  text: string,
  replace: (secret: string, found: Found) => string,
  kind?: TextKind,
): string {
  let [result, done] = ["", 0];
  for (const found of findSecrets(text, kind)) {
    result += text.slice(done, found.start) + replace(text.slice(found.start, found.end), found);
    done = found.end;
  }
  return result + text.slice(done);
}
