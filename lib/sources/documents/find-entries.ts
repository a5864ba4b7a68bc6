import type { Json, JsonObject } from "@/lib/domain/json";
import { referenceIn } from "@/lib/domain/promptfoo";
import { isObject, valueAt } from "@/lib/utils/json";
import { toolsOfProviders } from "./promptfoo-tools";

/** A value found where a tool is expected. Both paths start at the document's list of values. */
export type ToolEntry = {
  /** The path to the whole entry. */
  steps: string[];
  /** The path to `body`: the object with the name and description, inside any wrapper. */
  bodySteps: string[];
  body: Json;
  /** The entry's key, if the tools are listed in an object by name. */
  key?: string;
  /** Fields that stand around `body`, such as a gateway's `cache_control` or OpenAI's namespace. */
  wrapper?: JsonObject;
};

const LISTS = ["tools", "functions", "functiondeclarations"];
/** Keys around the tool list in JSON-RPC responses, batch files, and Bedrock and Gemini requests. */
const ENVELOPES = ["result", "body", "request", "config", "toolconfig"];
const WRAPPERS = ["function", "toolspec"];
const SCHEMAS = ["inputschema", "parameters", "parametersjsonschema", "argsschema", "schema"];

/** The first of these keys that the object has, as written there. Ignores case and underscores. */
export function keyOf(object: JsonObject, ...wanted: string[]): string | undefined {
  const keys = Object.keys(object).filter((key) => object[key] !== null);
  const plain = keys.map((key) => key.replace(/[\s_]/g, "").toLowerCase());
  return keys[plain.indexOf(wanted.find((name) => plain.includes(name)) ?? "_")];
}

export function fieldOf(object: JsonObject, ...wanted: string[]): Json | undefined {
  const key = keyOf(object, ...wanted);
  return key === undefined ? undefined : object[key];
}

/** The keys that lead from a tool's body to its input schema. */
export function schemaStepsOf(body: JsonObject): string[] | undefined {
  const key = keyOf(body, ...SCHEMAS);
  // A bare JSON Schema is itself the input schema, and its title is the tool's name.
  if (key === undefined)
    return body.properties && body.title && !keyOf(body, "name") ? [] : undefined;
  const schema = body[key];
  return isObject(schema) && isObject(schema.json) && !schema.type ? [key, "json"] : [key];
}

/** Bedrock's cache mark is an entry of its own, after the tool that it marks. */
const isCachePoint = (item: Json | undefined): boolean => isObject(valueAt(item, "cachePoint"));

function withFields(entries: ToolEntry[], fields: JsonObject): ToolEntry[] {
  return entries.map((entry) => ({ ...entry, wrapper: { ...entry.wrapper, ...fields } }));
}

export function findEntries(value: Json, steps: string[] = []): ToolEntry[] {
  if (Array.isArray(value)) {
    return value.flatMap((item, index) => {
      if (isCachePoint(item)) return [];
      const entries = findEntries(item, [...steps, String(index)]);
      if (!isCachePoint(value[index + 1])) return entries;
      const ttl = valueAt(value[index + 1], "cachePoint", "ttl");
      return withFields(entries, { cache_control: { type: "ephemeral", ...(ttl && { ttl }) } });
    });
  }
  if (!isObject(value) || schemaStepsOf(value)) return [{ steps, bodySteps: steps, body: value }];

  const ofProviders = toolsOfProviders(value);
  if (ofProviders) {
    const [first] = ofProviders;
    if (!first) return [];
    // A file that it names is read as a document of its own.
    const entries = findEntries(first.list, [...steps, ...first.steps]);
    return entries.filter(({ body }) => !referenceIn(body));
  }
  const list = keyOf(value, ...LISTS);
  if (list !== undefined) {
    const entries = entriesOfList(value[list] ?? [], [...steps, list]);
    return value.type === "namespace"
      ? withFields(entries, { namespace: value.name ?? "" })
      : entries;
  }
  const wrapper = keyOf(value, ...WRAPPERS);
  const inner =
    wrapper ??
    ENVELOPES.map((name) => keyOf(value, name)).find((key) => key && isObject(value[key]));
  const body = inner === undefined ? undefined : value[inner];
  if (inner === undefined || body === undefined || (!wrapper && keyOf(value, "name"))) {
    return [{ steps, bodySteps: steps, body: value }];
  }
  if (wrapper && isObject(body)) {
    const { [inner]: _body, ...around } = value;
    return [{ steps, bodySteps: [...steps, inner], body, wrapper: around }];
  }
  return findEntries(body, [...steps, inner]);
}

function entriesOfList(list: Json, steps: string[]): ToolEntry[] {
  if (!isObject(list) || !Object.values(list).every(isObject)) return findEntries(list, steps);
  return Object.entries(list).map(([key, body]) => {
    return { steps: [...steps, key], bodySteps: [...steps, key], body, key };
  });
}
