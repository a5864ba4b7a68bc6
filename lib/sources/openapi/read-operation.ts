import type { Json, JsonObject } from "@/lib/domain/json";
import type { Operation } from "@/lib/domain/outside";
import type { HttpHandler } from "@/lib/domain/tool";
import { listOf, propertiesOf, requiredOf } from "@/lib/schema/walk";
import { InputError } from "@/lib/utils/errors";
import { atPath, isObject } from "@/lib/utils/json";
import { createGatherer, follow } from "./gather-schemas";

const JSON_TYPE = /^(application\/([\w.-]+\+)?json|\*\/\*)/i;
const FORM_TYPE = "application/x-www-form-urlencoded";
/** A result's schema only checks results and shapes mocks, which is not worth half of a large API. */
const MOST_OUTPUT_SCHEMAS = 12;
const MOST_INPUT_SCHEMAS = 300;
const BODY_KEYWORDS = /^(type|properties|required|title|description|nullable)$/;

type Site = {
  document: JsonObject;
  path: string;
  method: HttpHandler["method"];
  item: JsonObject;
  operation: JsonObject;
  onUnread: (ref: string) => void;
};

const textOf = (value: Json | undefined): string => (typeof value === "string" ? value.trim() : "");
const entriesOf = (value: Json | undefined): [string, Json][] =>
  isObject(value) ? Object.entries(value) : [];

function must(document: JsonObject, node: Json | undefined): JsonObject {
  const found = follow(document, node);
  if (found) return found;
  const ref = textOf(atPath(node, ["$ref"]));
  throw new InputError(
    ref ? `it needs \`${ref}\`, which is not in this document` : "it is malformed",
  );
}

/** Where the operation's first kind of credentials goes, each as a named secret. */
function credentialsOf({
  document,
  operation,
}: Site): { place: Json; name: string; text: string }[] {
  const [needed] = listOf(operation.security ?? document.security);
  return entriesOf(needed).map(([id]) => {
    const scheme = follow(document, atPath(document, ["components", "securitySchemes", id])) ?? {};
    const words = id.replace(/(?<=[a-z])(?=[A-Z])|\W+/g, "_").toUpperCase();
    const secret = `\${${words}}`;
    if (scheme.type === "apiKey") {
      const name = textOf(scheme.name);
      return scheme.in === "cookie"
        ? { place: "header", name: "Cookie", text: `${name}=${secret}` }
        : { place: scheme.in ?? "header", name, text: secret };
    }
    const kind = /^basic$/i.test(textOf(scheme.scheme)) ? "Basic" : "Bearer";
    return { place: "header", name: "Authorization", text: `${kind} ${secret}` };
  });
}

function outputOf({ document, operation }: Site): JsonObject | undefined {
  const successes = entriesOf(operation.responses).filter(([status]) => status.startsWith("2"));
  if (successes.length !== 1) return undefined;
  const content = entriesOf(follow(document, successes[0]?.[1])?.content);
  const schema = atPath(content.find(([type]) => JSON_TYPE.test(type))?.[1], ["schema"]);
  const { take, definitions } = createGatherer(document, "writeOnly", () => {});
  const output = take(follow(document, schema));
  const referred = definitions(MOST_OUTPUT_SCHEMAS);
  return schema && referred ? { ...output, ...referred } : undefined;
}

/** One operation as a tool. It throws the reason if it cannot be one. */
export function readOperation(site: Site): Omit<Operation, "name"> {
  const { document, item, operation, method } = site;
  const { take, definitions } = createGatherer(document, "readOnly", site.onUnread);
  const properties = new Map<string, Json>();
  const required: string[] = [];
  const headers = new Map<string, string>();
  const query: string[] = [];
  let path = site.path;

  /** Adds an argument under a name that no other has, and gives its placeholder. */
  function add(wanted: string, schema: Json, isRequired: boolean): string {
    let name = wanted.replace(/[^\w.-]+/g, "_").replace(/^_(?=\w)|(?<=\w)_$/g, "") || "value";
    if (/^[\w.-]+$/.test(wanted)) name = wanted;
    while (properties.has(name)) name += "_";
    properties.set(name, schema);
    if (isRequired) required.push(name);
    return name;
  }
  const described = (schema: JsonObject, { description }: JsonObject): JsonObject =>
    description ? { ...schema, description } : schema;

  const credentials = credentialsOf(site);
  const declared = [...listOf(item.parameters), ...listOf(operation.parameters)]
    .map((node) => must(document, node))
    .map((parameter) => [`${parameter.in} ${parameter.name}`, parameter] as const);
  for (const parameter of new Map(declared).values()) {
    const { in: place, explode, style = "form" } = parameter;
    const name = textOf(parameter.name);
    const isOurs =
      credentials.some((each) => each.place === place && each.name === name) ||
      (place === "header" && /^(accept|content-type|authorization)$/i.test(name));
    if (isOurs || place === "cookie") continue;
    const written = parameter.schema ?? atPath(entriesOf(parameter.content)[0]?.[1], ["schema"]);
    const schema = described(take(follow(document, written) ?? written), parameter);
    const argument = add(name, schema, place === "path" || parameter.required === true);
    const joined = explode === false && style === "form" && schema.type === "array" ? "," : "";
    if (place === "path") path = path.replaceAll(`{${name}}`, () => `{${argument}}`);
    else if (place === "header") headers.set(name, `{${argument}}`);
    else query.push(`${encodeURIComponent(name)}={${argument}${joined}}`);
  }
  for (const [, name = ""] of path.matchAll(/\{([^{}]+)\}/g)) {
    if (!properties.has(name)) add(name, { type: "string" }, true);
  }
  for (const { place, name, text } of credentials) {
    if (place === "query") query.push(`${encodeURIComponent(name)}=${text}`);
    else headers.set(name, text);
  }

  function readBody(request: JsonObject): Json | undefined {
    const content = entriesOf(request.content);
    const [type, media] =
      content.find(([each]) => JSON_TYPE.test(each)) ??
      content.find(([each]) => each.startsWith(FORM_TYPE)) ??
      [];
    if (!type && content.length === 0) return undefined;
    if (!type) throw new InputError(`its body is ${content[0]?.[0]}, not JSON or a form`);
    if (!/^(application\/json|\*)/i.test(type)) headers.set("Content-Type", type);
    const written = atPath(media, ["schema"]);
    const schema = take(follow(document, written) ?? written);
    const fields = Object.entries(propertiesOf(schema));
    const isPlain = Object.entries(schema).every(
      ([key, value]) => BODY_KEYWORDS.test(key) || (key === "additionalProperties" && !value),
    );
    if (fields.length === 0 || !isPlain) {
      return `{${add("body", described(schema, request), request.required === true)}}`;
    }
    // Models fill flat arguments better than nested ones.
    const needed = new Set(requiredOf(schema));
    return Object.fromEntries(
      fields.map(([name, field]) => [name, `{${add(name, field, needed.has(name))}}`]),
    );
  }
  const hasBody = operation.requestBody && method !== "GET" && method !== "HEAD";
  const body = hasBody ? readBody(must(document, operation.requestBody)) : undefined;

  const referred = definitions(MOST_INPUT_SCHEMAS);
  if (!referred) throw new InputError(`its input refers to over ${MOST_INPUT_SCHEMAS} schemas`);
  const texts = new Set([operation.summary, operation.description].map(textOf).filter(Boolean));
  return {
    description: [...texts].join("\n\n"),
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(properties),
      ...(required.length > 0 && { required }),
      ...referred,
    },
    outputSchema: outputOf(site),
    handler: {
      kind: "http",
      method,
      url: path + (query.length > 0 ? `${path.includes("?") ? "&" : "?"}${query.join("&")}` : ""),
      headers: Object.fromEntries(headers),
      body,
    },
  };
}
