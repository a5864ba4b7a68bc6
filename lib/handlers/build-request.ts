import type { Json, JsonObject } from "@/lib/domain/json";
import type { HttpHandler } from "@/lib/domain/tool";
import type { HttpRequest } from "@/lib/sandbox/protocol";
import { InputError } from "@/lib/utils/errors";
import { asText, isObject, stringifyJson, textAt } from "@/lib/utils/json";
import {
  bracketPairs,
  formOf,
  percentEncode,
  styledPairs,
  styledText,
  unencoded,
} from "./parameter-style";

/** `${SECRET}`, `{argument}`, or `{argument,}` for a list joined by commas. */
const PLACEHOLDER = /\$\{(\w+)\}|\{([^{}\s",]+),?\}/g;
const WHOLE = /^\{([^{}\s",]+)\}$/;
const PAIR = /^([^=]*)=\{([^{}\s",]+)\}$/;
const TAKES_BODY = /^(POST|PUT|PATCH)$/;

type Values = {
  input: JsonObject;
  parameters: string[];
  /** Whether the schema allows arguments that it does not list. */
  isOpen?: boolean;
  secretOf: (name: string) => string;
};

const flat = (value: Json): string =>
  Array.isArray(value) ? value.map(asText).join() : asText(value);

/** Fills a handler's templates in one pass, so that an argument is never read as a placeholder. */
export function buildRequest(
  handler: HttpHandler,
  { input, parameters, isOpen, secretOf }: Values,
): HttpRequest {
  const styles = new Map(Object.entries(handler.styles ?? {}));
  const placed = new Set<string>();
  function argument(name: string): Json | undefined {
    placed.add(name);
    return Object.hasOwn(input, name) ? input[name] : undefined;
  }

  /** Returns undefined if the text needs an argument that was not given. */
  function fill(text: string, write = unencoded): string | undefined {
    let isComplete = true;
    const filled = text.replace(PLACEHOLDER, (written, secret?: string, name = "") => {
      if (secret) return write(secretOf(secret));
      if (!parameters.includes(name)) return written;
      const value = argument(name) ?? undefined;
      isComplete &&= value !== undefined;
      const style = styles.get(name);
      return style ? styledText(name, value ?? "", style, write) : write(flat(value ?? ""));
    });
    return isComplete ? filled : undefined;
  }

  function fillSegment(segment: string): string {
    const filled = fill(segment, percentEncode);
    if (filled === segment && !segment.match(PLACEHOLDER)) return segment;
    // An empty segment, `.` or `..` would point the URL at another resource.
    if (filled && !/^\.\.?$|[{}]/.test(filled)) return filled;
    throw new InputError(`The URL needs ${segment}, which is missing, empty or only dots.`);
  }

  function pairsOf(key: string, name: string): string[] {
    const [value, style] = [argument(name), styles.get(name)];
    return style && value !== undefined ? styledPairs(key, value, style) : bracketPairs(key, value);
  }

  function fillPair(pair: string): string[] {
    const [, key = "", name] = pair.match(PAIR) ?? [];
    return name ? pairsOf(key, name) : [fill(pair, percentEncode) ?? []].flat();
  }

  /** Cookies are filled one by one, so that a missing argument removes only its own cookie. */
  function fillCookies(text: string): string | undefined {
    const cookies = text.split(/;\s*/).flatMap((cookie) => {
      const [, key = "", name = ""] = cookie.match(PAIR) ?? [];
      return styles.has(name) ? pairsOf(key, name) : (fill(cookie) ?? []);
    });
    return cookies.join("; ") || undefined;
  }

  function fillForm(fields: JsonObject): string[] {
    return Object.entries(fields).flatMap(([key, value]) => {
      const name = textAt(handler.body, key).match(WHOLE)?.[1];
      return name && styles.has(name) ? pairsOf(percentEncode(key), name) : formOf([[key, value]]);
    });
  }

  function fillBody(template: Json): Json | undefined {
    if (typeof template === "string") {
      const name = template.match(WHOLE)?.[1];
      return name && parameters.includes(name) ? argument(name) : fill(template);
    }
    if (Array.isArray(template)) return template.map(fillBody).filter((item) => item !== undefined);
    if (!isObject(template)) return template;
    const fields = Object.entries(template).map(([name, field]) => [name, fillBody(field)]);
    return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
  }

  const { method } = handler;
  const [, start = "", search = ""] = handler.url.trim().match(/^([^?#]*)\??([^#]*)/) ?? [];
  const path = start.split("/").map(fillSegment).join("/");
  const query = search.split("&").filter(Boolean).flatMap(fillPair);
  const headers = Object.entries(handler.headers).flatMap(([name, text]): [string, string][] => {
    const value = /^cookie$/i.test(name) ? fillCookies(text) : fill(text);
    return value === undefined ? [] : [[name.toLowerCase(), value]];
  });
  let body = handler.body === undefined ? undefined : fillBody(handler.body);

  // If the schema lists its parameters, an argument that the model invented is not sent.
  const takesAny = isOpen || parameters.length === 0;
  const rest = Object.entries(input).filter(
    ([name]) => !placed.has(name) && (takesAny || parameters.includes(name)),
  );
  if (!TAKES_BODY.test(method) || handler.body !== undefined) query.push(...formOf(rest));
  else if (rest.length > 0) body = Object.fromEntries(rest);

  const url = query.length > 0 ? `${path}?${query.join("&")}` : path;
  if (body === undefined) return { method, url, headers };
  const type = headers.find(([name]) => name === "content-type")?.[1];
  if (!type) headers.push(["content-type", "application/json"]);
  if (/json/i.test(type ?? "json")) return { method, url, headers, body: stringifyJson(body) };
  const isForm = /urlencoded/i.test(type ?? "") && isObject(body);
  return {
    method,
    url,
    headers,
    body: isForm ? fillForm(body as JsonObject).join("&") : asText(body),
  };
}
