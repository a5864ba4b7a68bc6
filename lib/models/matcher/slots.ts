import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { isObject } from "@/lib/domain/values";
import { parametersOf } from "@/lib/schema/parameters";
import { keywordsOf, stemOf, wordsOf } from "@/lib/similarity/words";

/** The sort of value that a parameter takes, as far as its schema and its name tell. */
export type SlotKind =
  | "choice"
  | "boolean"
  | "number"
  | "email"
  | "url"
  | "date"
  | "time"
  | "id"
  | "query"
  | "prose"
  | "name";

/** A parameter that takes a plain value, or a list of them. */
export type Slot = {
  path: string[];
  kind: SlotKind;
  required: boolean;
  isList: boolean;
  /** Of one value: for a list, its items' schema. */
  schema: JsonObject;
  choices: Json[];
  nameStems: string[];
  descriptionStems: string[];
};

/** Tried against the last word of a parameter's name, and against its `format`. */
const KINDS: [SlotKind, RegExp][] = [
  ["email", /^(?:e?mails?|recipients?|cc|bcc)$/],
  ["url", /^(?:ur[il]s?|links?|website)$/],
  ["date", /^(?:dates?|date-time|day|since|until|deadline)$/],
  ["time", /^time$/],
  ["id", /^(?:ids?|uuid|sku|number|code|key|path|file|filename|sha|ref|version)$/],
  ["query", /^(?:q|query|question|search|keywords?|term|topic|prompt)$/],
  [
    "prose",
    /^(?:message|body|text|content|subject|title|reason|note|comment|description|summary)$/,
  ],
];

const slotsByTool = new WeakMap<ToolSpec, Slot[]>();

export function slotsOf(tool: ToolSpec): Slot[] {
  const slots = slotsByTool.get(tool) ?? slotsUnder([], true, parametersOf(tool.inputSchema));
  slotsByTool.set(tool, slots);
  return slots;
}

function slotsUnder(
  parent: string[],
  isNeeded: boolean,
  parameters: ReturnType<typeof parametersOf>,
): Slot[] {
  return parameters
    .filter(
      ({ path }) =>
        path.length === parent.length + 1 && parent.every((key, at) => path[at] === key),
    )
    .flatMap(({ path, description, ...parameter }) => {
      const required = isNeeded && parameter.required;
      const outer = mainBranch(parameter.schema);
      if (typeOf(outer) === "object") return slotsUnder(path, required, parameters);
      const isList = typeOf(outer) === "array";
      const schema = isList ? mainBranch(isObject(outer.items) ? outer.items : {}) : outer;
      if (typeOf(schema) === "object" || typeOf(schema) === "array") return [];
      const name = path.at(-1) ?? "";
      const choices = choicesOf(isList ? schema : parameter.schema);
      return {
        path,
        kind: choices.length > 0 ? "choice" : kindOf(name, description, schema),
        required,
        isList,
        schema,
        choices,
        nameStems: wordsOf(name).map(stemOf),
        descriptionStems: keywordsOf(description).map(stemOf),
      };
    });
}

function kindOf(name: string, description: string, schema: JsonObject): SlotKind {
  const type = typeOf(schema);
  if (type === "boolean") return "boolean";
  if (type === "number" || type === "integer") return "number";
  const hints = [String(schema.format), wordsOf(name).at(-1) ?? ""];
  const named = hints.flatMap((hint) => KINDS.find(([, pattern]) => pattern.test(hint))?.[0] ?? []);
  return named[0] ?? (/yyyy/i.test(description) ? "date" : schema.pattern ? "id" : "name");
}

export function typeOf({ type }: JsonObject): Json | undefined {
  return Array.isArray(type) ? type.find((one) => one !== "null") : type;
}

function branchesOf(schema: JsonObject): JsonObject[] {
  const branches = schema.anyOf ?? schema.oneOf;
  return Array.isArray(branches) ? branches.filter(isObject) : [schema];
}

function mainBranch(schema: JsonObject): JsonObject {
  return { ...schema, ...branchesOf(schema).find(({ type }) => type !== "null") };
}

function choicesOf(schema: JsonObject): Json[] {
  return branchesOf(schema)
    .flatMap((branch) => (Array.isArray(branch.enum) ? branch.enum : [branch.const ?? null]))
    .filter((choice) => choice !== null);
}
