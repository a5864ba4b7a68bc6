import type { Json } from "@/lib/domain/json";
import { isObject } from "@/lib/utils/json";

/** Hides keys. The text keeps its length, so a masked stream can be cut where the plain one was. */
export type Mask = (text: string) => string;

/** Anything shorter may be part of another word by chance. */
const LONG_SECRET = 8;
/** Hiding a short secret such as "none" or "8080" everywhere would spoil ordinary text. */
const ORDINARY = /^(.{0,3}|[A-Z]?[a-z]+|[A-Z]+|[\d.]{1,5})$/s;
/** Enough earlier text to know that a private key's block is still open. */
const CONTEXT = 4096;

// Printable ASCII but for the space and JSON's punctuation.
const TOKEN_CHARACTER = /[!#-+\--Z\\^-z|~]/;
// In JSON text, a word may also start after an escape such as \n.
const START = String.raw`(?:\b|(?<=\\[nrt]))`;
const PREFIX = String.raw`(?:sk-|[srp]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xai-|gsk_|hf_|npm_|whsec_|pplx-|AIza|ya29\.|SG\.)`;
const SECRET_NAME = `(?:(?:api|access|secret|private)[_ -]?key|secret|passw(?:or)?d|authorization|(?<!(?:page|next|continuation)[_-]?)token)`;
const IS_SECRET_NAME = new RegExp(`${SECRET_NAME}$`, "i");
const NAMES_SECRET = new RegExp(
  String.raw`(?:(?:${SECRET_NAME}|\bkey|\bpin)\\*["']?\s{0,4}[:=]\s{0,4}\\*["']?|\bBearer +)$`,
  "i",
);

// Written as {n,}, a word of many megabytes would overflow the stack.
const atLeast = (count: number, { source }: RegExp): string => `${source}{${count}}${source}*`;
const JWT_PART = String.raw`${atLeast(8, /[\w-]/)}\.`;

/** A shape has two groups: what leads up to a secret, and the secret. */
const shapeOf = (lead: string, secret: string, flags = "g"): RegExp =>
  new RegExp(`(${lead})(${secret})`, flags);

const SHAPES = [
  shapeOf(START, String.raw`${PREFIX}${atLeast(15, /[\w.-]/)}[\w-]`),
  shapeOf(START, "A[KS]IA[A-Z0-9]{16}"),
  shapeOf(`${START}(?<!-)`, String.raw`eyJ${JWT_PART}${JWT_PART}[\w-]*`),
  shapeOf("-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----", String.raw`[\w+/=\s\\]+`),
  shapeOf("Bearer +|Basic +", String.raw`(?=[\w.~+/-]*[\d=])${atLeast(8, /[\w.~+/=-]/)}`),
  // The password in a URL.
  shapeOf(String.raw`://[^\s"/:@]{0,100}:`, String.raw`[^\s"/@]{1,200}(?=@)`),
  shapeOf(
    String.raw`${SECRET_NAME}\\*["']?\s{0,4}[:=]\s{0,4}\\*["'\x60]`,
    atLeast(8, /[!#-&(-+\--Z^_a-z|~]/),
    "gi",
  ),
  // Without quotes it may be code, so it must hold a digit.
  shapeOf(
    `(?:${SECRET_NAME}|[?&]key) ?[:=] ?`,
    String.raw`(?=[\w+/-]*\d)${atLeast(8, /[\w+/=-]/)}`,
    "gi",
  ),
];

const hidden = (text: string): string => "•".repeat(text.length);

function hideSecret(text: string, secret: string): string {
  if (secret.length >= LONG_SECRET) return text.replaceAll(secret, hidden);
  return text.replaceAll(secret, (_, at: number) => {
    if (ORDINARY.test(secret) && !NAMES_SECRET.test(text.slice(Math.max(0, at - 40), at)))
      return secret;
    const before = text.slice(Math.max(0, at - 3), at).replace(/(\\[nrt]|%[\dA-F]{2})$/, " ");
    const neighbours = before.slice(-1) + text.charAt(at + secret.length);
    return /[a-z\d]/i.test(neighbours) ? secret : hidden(secret);
  });
}

/**
 * Hides these secrets: a long one wherever it stands, a short one where it is a whole word, and one
 * that could be ordinary text where it follows a secret's name, as in `password=winter`.
 */
export function maskSecrets(secrets: string[]): Mask {
  const longestFirst = secrets.filter(Boolean).sort((a, b) => b.length - a.length);
  return (text) => longestFirst.reduce(hideSecret, text);
}

/** Hides these secrets, and any text that looks like a key. */
export function maskKeys(secrets: string[]): Mask {
  const known = maskSecrets(secrets);
  return (text) =>
    text.length < LONG_SECRET
      ? known(text)
      : SHAPES.reduce(
          (rest, shape) => rest.replace(shape, (_, lead, secret) => lead + hidden(secret)),
          known(text),
        );
}

/** Masks every text in a value. A field's name counts as what leads up to its text. */
export function maskValue<Value>(value: Value, mask: Mask): Value {
  function visit(node: unknown, name = ""): unknown {
    if (typeof node === "string") {
      const lead = IS_SECRET_NAME.test(name) ? 'secret="' : "";
      return mask(lead + node).slice(lead.length);
    }
    if (Array.isArray(node)) return node.map((item) => visit(item, name));
    if (!isObject(node)) return node;
    return Object.fromEntries(
      Object.entries<Json>(node).map(([key, inner]) => [mask(key), visit(inner, key)]),
    );
  }
  return visit(value) as Value;
}

/** Where the last word starts. Until it ends, nobody can tell that it is no key. */
export function lastWordAt(text: string): number {
  let at = text.length;
  while (at > 0 && TOKEN_CHARACTER.test(text.charAt(at - 1))) at -= 1;
  return at;
}

/** Masks text that comes in pieces, by holding back each last word until the next piece ends it. */
export function maskStream(mask: Mask): Mask {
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
