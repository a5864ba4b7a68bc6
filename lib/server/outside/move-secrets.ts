import { unescape as decode } from "node:querystring";
import { mapAddress, SECRET, scopeOf } from "@/lib/domain/reach";
import type { ServerAddress } from "@/lib/domain/source";
import type { HttpHandler } from "@/lib/domain/tool";
import { maskKeys, maskValue } from "@/lib/trace/share/mask";
import type { Secret } from "./create-outside";

const SECRET_NAME = /key|token|secret|pass|auth|cred|cookie|sig|webhook|dsn|(^|_)(pat|pwd)($|_)/i;
/** A path, a word, a number or date, a media type, or a URL with nothing long in it. */
const PLAINLY_PUBLIC =
  /^(.{0,7}|(\/|~\/|\.\.?\/|[A-Z]:\\)[^+=]*|[a-z_-]{1,16}|[\d.-]{1,10}|(application|text)\/[\w+.;= -]+|https?:\/\/[\w.:-]+(\/[\w.-]{0,15})*)$/;
const SCHEME = /^(?:Bearer|Basic|Token) +/i;
const hideKeys = maskKeys([]);

/** Takes a secret and a hint for its name, and gives the `${NAME}` that stands for it. */
type Take = (value: string, hint: string) => string;

function createTaker(prefix: string, taken: string[]): { take: Take; found: Map<string, string> } {
  const found = new Map<string, string>();
  function take(value: string, hint: string): string {
    const base = `${prefix}_${hint}`
      .toUpperCase()
      .replace(/[^A-Z0-9]+/g, "_")
      .replace(/^_|_$/g, "");
    let name = base;
    for (let count = 2; found.has(name) || taken.includes(name); count++) name = `${base}_${count}`;
    found.set(name, value);
    return `\${${name}}`;
  }
  return { take, found };
}

/** Moves the parts of a text that look like keys, and query values or flags with a secret's name. */
function inText(text: string, take: Take): string {
  const named = text.replace(
    /(?<=(?:^--|[?&])([\w.-]+)=)[^&#\s{}$]+(?=[&#\s]|$)/g,
    (value, name) =>
      SECRET_NAME.test(name) && !PLAINLY_PUBLIC.test(value) ? take(value, name) : value,
  );
  return named
    .split(/(\$?\{[^{}\s"]+\})/)
    .map((part, index) =>
      index % 2 === 1
        ? part
        : hideKeys(part).replace(/•+/g, (dots, at) =>
            take(part.slice(at, at + dots.length), "key"),
          ),
    )
    .join("");
}

function inValue(text: string, name: string, take: Take): string {
  const scheme = text.match(SCHEME)?.[0] ?? "";
  return scheme + take(text.slice(scheme.length), name);
}

/**
 * The address with its secrets named, not given. Every header and variable counts as one unless it
 * plainly is not, since a wrong guess the other way would leak. `taken` names are not used again.
 */
export function moveServerSecrets(
  given: ServerAddress,
  serverName: string,
  taken: string[],
): { address: ServerAddress; secrets: Secret[] } {
  const { take, found } = createTaker("url" in given ? serverName : "", taken);
  let previous = "";
  const address = mapAddress(given, (text, name) => {
    const flag = previous.match(/^--?([\w-]+)$/)?.[1] ?? "";
    previous = text;
    const isPath = /^[/~.].*(\/|\.\w+$)/.test(text) && PLAINLY_PUBLIC.test(text);
    if (text.match(SECRET) || text === "") return inText(text, take);
    if (name === undefined) {
      const isValue = SECRET_NAME.test(flag) && !text.startsWith("-") && !PLAINLY_PUBLIC.test(text);
      return isValue ? take(text, flag) : inText(text, take);
    }
    const isPublic = isPath || (!SECRET_NAME.test(name) && PLAINLY_PUBLIC.test(text));
    return isPublic ? text : inValue(text, name, take);
  });
  const scope = scopeOf(address);
  return { address, secrets: [...found].map(([name, value]) => ({ scope, name, value })) };
}

/** The handler with the keys that were typed into it named, not given. */
export function moveHandlerSecrets(
  given: HttpHandler,
  scope: string,
  taken: string[],
): { handler: HttpHandler; secrets: Secret[] } {
  const { take, found } = createTaker("", taken);
  const headers = Object.entries(given.headers).map(([name, text]) => [
    name,
    SECRET_NAME.test(name) && /^[^{]+$/.test(text) ? inValue(text, name, take) : inText(text, take),
  ]);
  const handler = {
    ...given,
    // A handler encodes a secret as it fills it in.
    url: inText(given.url, (value, hint) => take(decode(value), hint)),
    headers: Object.fromEntries(headers),
    body: maskValue(given.body, (text) => inText(text, take)),
  };
  return { handler, secrets: [...found].map(([name, value]) => ({ scope, name, value })) };
}
