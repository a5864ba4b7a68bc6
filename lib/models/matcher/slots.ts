import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { parametersOf } from "@/lib/schema/parameters";
import { shapesOf } from "@/lib/schema/shapes";
import { choicesOf, typesOf } from "@/lib/schema/walk";
import { keywordsOf, stemOf, stemsOf, wordsOf } from "@/lib/similarity/words";
import { memoized } from "@/lib/utils/collections";

/** The kind of value that a parameter takes, guessed from its schema and its name. */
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
  isWholeNumber: boolean;
  default?: Json;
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

export const slotsOf = memoized((tool: ToolSpec): Slot[] => slotsUnder([], true, tool.inputSchema));

function slotsUnder(parent: string[], isNeeded: boolean, root: JsonObject): Slot[] {
  const forms = (node: Json | undefined): JsonObject[] =>
    shapesOf(node, root).filter(({ type }) => type !== "null");
  return parametersOf(root)
    .filter(
      ({ path }) =>
        path.length === parent.length + 1 && parent.every((key, at) => path[at] === key),
    )
    .flatMap(({ path, description, ...parameter }) => {
      const required = isNeeded && parameter.required;
      const outer = forms(parameter.schema);
      if (mainType(outer) === "object") return slotsUnder(path, required, root);
      const isList = mainType(outer) === "array";
      const shapes = isList ? forms(outer[0]?.items) : outer;
      const type = mainType(shapes);
      if (type === "object" || type === "array") return [];
      const name = path.at(-1) ?? "";
      const choices = shapes
        .flatMap((shape) => choicesOf(shape) ?? [])
        .filter((one) => one !== null);
      return {
        path,
        kind: choices.length > 0 ? "choice" : kindOf(name, description, shapes),
        required,
        isList,
        isWholeNumber: type === "integer",
        default: parameter.schema.default,
        choices,
        nameStems: stemsOf(name),
        descriptionStems: keywordsOf(description).map(stemOf),
      };
    });
}

function mainType(shapes: JsonObject[]): string | undefined {
  return shapes.flatMap(typesOf).find((type) => type !== "null");
}

function kindOf(name: string, description: string, shapes: JsonObject[]): SlotKind {
  const type = mainType(shapes);
  if (type === "boolean") return "boolean";
  if (type === "number" || type === "integer") return "number";
  const { format, pattern } = shapes[0] ?? {};
  const hints = [String(format), wordsOf(name).at(-1) ?? ""];
  const named = hints.flatMap((hint) => KINDS.find(([, words]) => words.test(hint))?.[0] ?? []);
  return named[0] ?? (/yyyy/i.test(description) ? "date" : pattern ? "id" : "name");
}
