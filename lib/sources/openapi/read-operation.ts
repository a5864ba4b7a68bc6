import type { Json, JsonObject } from "@/lib/domain/json";
import type { OpenApiOperation } from "@/lib/domain/network-access";
import type { HttpHandler, ParameterStyle } from "@/lib/domain/tool";
import { listOf, propertiesOf, requiredOf } from "@/lib/schema/walk";
import { InputError } from "@/lib/utils/errors";
import { atPath, isObject } from "@/lib/utils/json";
import { createGatherer, follow } from "./gather-schemas";
import { styleOf } from "./read-style";

const JSON_TYPE = /^(application\/([\w.-]+\+)?json|\*\/\*)/i;
const FORM_TYPE = "application/x-www-form-urlencoded";
/** An output schema is only used for validation and mocks, so a large one is left out. */
const MAX_OUTPUT_SCHEMAS = 12;
const MAX_INPUT_SCHEMAS = 300;
const BODY_KEYWORDS = /^(type|properties|required|title|description|nullable|examples)$/;

type OperationContext = {
  document: JsonObject;
  path: string;
  method: HttpHandler["method"];
  item: JsonObject;
  operation: JsonObject;
  onUnresolved: (ref: string) => void;
};

type Credential = { place: Json; name: string; text: string };

const textOf = (value: Json | undefined): string => (typeof value === "string" ? value.trim() : "");
const entriesOf = (value: Json | undefined): [string, Json][] =>
  isObject(value) ? Object.entries(value) : [];

function followOrThrow(document: JsonObject, node: Json | undefined): JsonObject {
  const found = follow(document, node);
  if (found) return found;
  const ref = textOf(atPath(node, ["$ref"]));
  throw new InputError(
    ref ? `it needs \`${ref}\`, which is not in this document` : "it is malformed",
  );
}

/** The operation's first security requirement, as `${NAME}` secrets and where each is sent. */
function credentialsOf({ document, operation }: OperationContext): Credential[] {
  const [needed] = listOf(operation.security ?? document.security);
  return entriesOf(needed).map(([id]) => {
    const scheme = follow(document, atPath(document, ["components", "securitySchemes", id])) ?? {};
    const words = id.replace(/(?<=[a-z])(?=[A-Z])|\W+/g, "_").toUpperCase();
    const secret = `\${${words}}`;
    if (scheme.type === "apiKey") {
      return { place: scheme.in ?? "header", name: textOf(scheme.name), text: secret };
    }
    const kind = /^basic$/i.test(textOf(scheme.scheme)) ? "Basic" : "Bearer";
    return { place: "header", name: "Authorization", text: `${kind} ${secret}` };
  });
}

/** Adds the description and examples of a parameter or media type to its schema. */
function annotated(document: JsonObject, schema: JsonObject, owner: JsonObject): JsonObject {
  const { description, example, examples } = owner;
  const named = entriesOf(examples).map(([, each]) => follow(document, each)?.value);
  const values = [example, ...named].filter((value) => value !== undefined);
  return {
    ...schema,
    ...(description ? { description } : {}),
    ...(values.length > 0 && { examples: values }),
  };
}

function outputOf({ document, operation }: OperationContext): JsonObject | undefined {
  const successes = entriesOf(operation.responses).filter(([status]) => status.startsWith("2"));
  if (successes.length !== 1) return undefined;
  const content = entriesOf(follow(document, successes[0]?.[1])?.content);
  const schema = atPath(content.find(([type]) => JSON_TYPE.test(type))?.[1], ["schema"]);
  const { take, definitions } = createGatherer(document, "writeOnly", () => {});
  const output = take(follow(document, schema));
  const referred = definitions(MAX_OUTPUT_SCHEMAS);
  return schema && referred ? { ...output, ...referred } : undefined;
}

/** Converts one operation to a tool. Throws an `InputError` with the reason if that is impossible. */
export function readOperation(context: OperationContext): Omit<OpenApiOperation, "name"> {
  const { document, item, operation, method } = context;
  const { take, definitions } = createGatherer(document, "readOnly", context.onUnresolved);
  const properties = new Map<string, Json>();
  const required: string[] = [];
  const headers = new Map<string, string>();
  const query: string[] = [];
  const cookies: string[] = [];
  const styles = new Map<string, ParameterStyle>();
  // Some documents tell two operations on one path apart by a fragment, which is never sent.
  let path = context.path.replace(/#.*/, "");

  /** Adds an argument under a unique name, and returns that name. */
  function add(wanted: string, schema: Json, isRequired: boolean): string {
    let name = wanted.replace(/[^\w.-]+/g, "_").replace(/^_(?=\w)|(?<=\w)_$/g, "") || "value";
    if (/^[\w.-]+$/.test(wanted)) name = wanted;
    while (properties.has(name)) name += "_";
    properties.set(name, schema);
    if (isRequired) required.push(name);
    return name;
  }

  function put(place: Json | undefined, name: string, text: string): void {
    if (place === "path") path = path.replaceAll(`{${name}}`, () => text);
    else if (place === "query") query.push(`${encodeURIComponent(name)}=${text}`);
    else if (place === "cookie") cookies.push(`${name}=${text}`);
    else headers.set(name, text);
  }

  const credentials = credentialsOf(context);
  const declared = [...listOf(item.parameters), ...listOf(operation.parameters)]
    .map((node) => followOrThrow(document, node))
    .map((parameter): JsonObject => ({ ...parameter, in: textOf(parameter.in).toLowerCase() }))
    .map((parameter) => [`${parameter.in} ${parameter.name}`, parameter] as const);
  for (const parameter of new Map(declared).values()) {
    const place = parameter.in;
    const name = textOf(parameter.name);
    const isOurs =
      credentials.some((each) => each.place === place && each.name === name) ||
      (place === "header" && /^(accept|content-type|authorization)$/i.test(name));
    if (isOurs) continue;
    const media = follow(document, entriesOf(parameter.content)[0]?.[1]);
    const written = parameter.schema ?? media?.schema;
    const schema = take(follow(document, written) ?? written);
    const isRequired = place === "path" || parameter.required === true;
    const argument = add(name, annotated(document, schema, { ...media, ...parameter }), isRequired);
    const style = styleOf(parameter, schema);
    if (style) styles.set(argument, style);
    put(place, name, `{${argument}}`);
  }
  for (const [, name = ""] of path.matchAll(/\{([^{}]+)\}/g)) {
    if (!properties.has(name)) add(name, { type: "string" }, true);
  }
  for (const { place, name, text } of credentials) put(place, name, text);
  if (cookies.length > 0) headers.set("Cookie", cookies.join("; "));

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
    const owner = { ...follow(document, media), description: request.description ?? null };
    const schema = annotated(document, take(follow(document, written) ?? written), owner);
    const fields = Object.entries(propertiesOf(schema));
    const isPlain = Object.entries(schema).every(
      ([key, value]) => BODY_KEYWORDS.test(key) || (key === "additionalProperties" && !value),
    );
    if (fields.length === 0 || !isPlain) {
      return `{${add("body", schema, request.required === true)}}`;
    }
    // Models fill flat arguments better than nested ones.
    const needed = new Set(requiredOf(schema));
    function addField(name: string, field: Json): string {
      const example = atPath(schema, ["examples", 0, name]);
      const shown =
        isObject(field) && example !== undefined ? { examples: [example], ...field } : field;
      const argument = add(name, shown, needed.has(name));
      const encoding = follow(document, atPath(media, ["encoding", name])) ?? {};
      const hasStyle = "style" in encoding || "explode" in encoding;
      const style = hasStyle && styleOf({ ...encoding, name, in: "query" }, {});
      if (style) styles.set(argument, style);
      return `{${argument}}`;
    }
    return Object.fromEntries(fields.map(([name, field]) => [name, addField(name, field)]));
  }
  const hasBody = operation.requestBody && method !== "GET" && method !== "HEAD";
  const body = hasBody ? readBody(followOrThrow(document, operation.requestBody)) : undefined;

  const referred = definitions(MAX_INPUT_SCHEMAS);
  if (!referred) throw new InputError(`its input refers to over ${MAX_INPUT_SCHEMAS} schemas`);
  const texts = new Set([operation.summary, operation.description].map(textOf).filter(Boolean));
  return {
    description: [...texts].join("\n\n"),
    inputSchema: {
      type: "object",
      properties: Object.fromEntries(properties),
      ...(required.length > 0 && { required }),
      ...referred,
    },
    outputSchema: outputOf(context),
    handler: {
      kind: "http",
      method,
      url: path + (query.length > 0 ? `${path.includes("?") ? "&" : "?"}${query.join("&")}` : ""),
      headers: Object.fromEntries(headers),
      body,
      styles: styles.size > 0 ? Object.fromEntries(styles) : undefined,
    },
  };
}
