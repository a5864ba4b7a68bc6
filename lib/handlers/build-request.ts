import type { Json, JsonObject } from "@/lib/domain/json";
import type { HttpHandler } from "@/lib/domain/tool";
import type { HttpRequest } from "@/lib/sandbox/protocol";
import { InputError } from "@/lib/utils/errors";
import { asText, isObject, stringifyJson } from "@/lib/utils/json";

/** `${SECRET}`, `{argument}`, or `{argument,}` for a list joined by commas. */
const PLACEHOLDER = /\$\{(\w+)\}|\{([^{}\s",]+),?\}/g;
const WHOLE = /^\{([^{}\s",]+)\}$/;
const TAKES_BODY = /^(POST|PUT|PATCH)$/;

type Values = { input: JsonObject; parameters: string[]; secretOf: (name: string) => string };

const encode = (text: string): string => encodeURIComponent(Buffer.from(text).toString());
const flat = (value: Json): string =>
  Array.isArray(value) ? value.map(asText).join() : asText(value);

/** A list repeats its key, and an object's fields go in brackets. */
function pairsOf(key: string, value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) {
    return value.flatMap((item, at) => pairsOf(isObject(item) ? `${key}%5B${at}%5D` : key, item));
  }
  if (!isObject(value)) return [`${key}=${encode(asText(value))}`];
  return Object.entries(value).flatMap(([name, item]) =>
    pairsOf(`${key}%5B${encode(name)}%5D`, item),
  );
}

const formOf = (fields: JsonObject): string[] =>
  Object.entries(fields).flatMap(([name, value]) => pairsOf(encode(name), value));

/** Fills a handler's templates in one pass, so whatever an argument holds stays text in its own place. */
export function buildRequest(
  handler: HttpHandler,
  { input, parameters, secretOf }: Values,
): HttpRequest {
  const placed = new Set<string>();
  function argument(name: string): Json | undefined {
    placed.add(name);
    return Object.hasOwn(input, name) ? input[name] : undefined;
  }

  /** Gives nothing if an argument that the text needs was not given. */
  function fill(text: string, write = (value: string): string => value): string | undefined {
    let isWhole = true;
    const filled = text.replace(PLACEHOLDER, (written, secret?: string, name = "") => {
      if (secret) return write(secretOf(secret));
      if (!parameters.includes(name)) return written;
      const value = argument(name) ?? undefined;
      isWhole &&= value !== undefined;
      return write(flat(value ?? ""));
    });
    return isWhole ? filled : undefined;
  }

  function fillSegment(segment: string): string {
    const filled = fill(segment, encode);
    if (filled === segment && !segment.match(PLACEHOLDER)) return segment;
    // An empty segment or dots would name another resource.
    if (filled && !/^\.\.?$|[{}]/.test(filled)) return filled;
    throw new InputError(`The URL needs ${segment}, which is missing, empty or only dots.`);
  }

  function fillPair(pair: string): string[] {
    const [, key = "", text = ""] = pair.match(/^([^=]*)=(.*)$/s) ?? [];
    const name = text.match(WHOLE)?.[1];
    return name ? pairsOf(key, argument(name)) : [fill(pair, encode) ?? []].flat();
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
    const value = fill(text);
    return value === undefined ? [] : [[name.toLowerCase(), value]];
  });
  let body = handler.body === undefined ? undefined : fillBody(handler.body);

  // A schema that names no parameters takes any. Otherwise one that the model invented is not sent.
  const rest = Object.entries(input).filter(
    ([name]) => !placed.has(name) && (parameters.length === 0 || parameters.includes(name)),
  );
  if (!TAKES_BODY.test(method)) query.push(...formOf(Object.fromEntries(rest)));
  else if (handler.body === undefined && rest.length > 0) body = Object.fromEntries(rest);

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
    body: isForm ? formOf(body as JsonObject).join("&") : asText(body),
  };
}
