import type { Edit } from "@/lib/domain/edit";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { atPath, canonicalJson, isObject, stringifyJson } from "@/lib/utils/json";
import { flatten } from "./shapes";
import { mapSubschemas, propertiesOf, requiredOf, stepsOfRef, walkSchema } from "./walk";

export type MergeEdit = Extract<Edit, { kind: "merge" }>;
export type Branch = { value: string; tool: ToolSpec };
/** A branch that has a parameter, and its definition there. */
type Taker = { value: string; node: JsonObject };

/** One tool that takes every branch's parameters, and one more that picks the branch. */
export function mergeTools(edit: MergeEdit, branches: [Branch, ...Branch[]]): ToolSpec {
  const definitions = new Map<string, Json>();
  const shapes = branches.map(({ tool }, index) => {
    if (!hasRefs(tool.inputSchema)) return flatten(tool.inputSchema, tool.inputSchema);
    const moved = rehome(tool.inputSchema, tool.inputSchema, `#/$defs/branch${index + 1}`);
    definitions.set(`branch${index + 1}`, moved);
    return flatten(moved, { $defs: Object.fromEntries(definitions) });
  });

  const names = new Set(shapes.flatMap((shape) => Object.keys(propertiesOf(shape))));
  const properties = [...names].map((name) => {
    const takers = branches.flatMap(({ value }, index) => {
      const node = atPath(shapes[index], ["properties", name]);
      return node === undefined ? [] : { value, node: isObject(node) ? node : {} };
    });
    return [name, combine(takers, edit.parameter, takers.length === branches.length)];
  });
  const selector = {
    type: "string",
    enum: branches.map(({ value }) => value),
    description: branches.map(({ value, tool }) => `${value}: ${tool.description}`).join("\n"),
  };
  const alwaysRequired = [...names].filter((name) =>
    shapes.every((shape) => requiredOf(shape).includes(name)),
  );

  return {
    id: edit.name,
    name: edit.name,
    description: edit.description,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries([[edit.parameter, selector], ...properties]),
      required: [edit.parameter, ...alwaysRequired],
      ...(definitions.size > 0 && { $defs: Object.fromEntries(definitions) }),
    },
    place: branches[0].tool.place,
    implementation: branches.some(({ tool }) => tool.implementation === "code") ? "code" : "none",
    merged: { parameter: edit.parameter, branches },
  };
}

/**
 * One parameter from its definitions in several tools. Those that differ only in wording or in their
 * default count as one. A default that does not hold for every branch is only told in words, since
 * in the schema it would be filled in for all of them.
 */
function combine(takers: Taker[], parameter: string, isInAll: boolean): JsonObject {
  const when = (some: Taker[]): string =>
    `when ${parameter} is ${some.map(({ value }) => stringifyJson(value)).join(" or ")}`;
  const defaultOf = ({ node }: Taker): string =>
    node.default === undefined ? "" : stringifyJson(node.default);
  const defaults = [...new Set(takers.map(defaultOf))];
  const isCommon = isInAll && defaults.length === 1;
  const forms = new Map(
    takers.map(({ node: { description: _description, ...form } }) => {
      if (!isCommon) delete form.default;
      return [canonicalJson(form), form];
    }),
  );
  const told = (isCommon ? [] : defaults.filter(Boolean)).map((text) => {
    const holders = takers.filter((taker) => defaultOf(taker) === text);
    return defaults.length === 1 ? text : `${text} ${when(holders)}`;
  });
  const description = [
    takers.find(({ node }) => node.description)?.node.description,
    !isInAll && `Only ${when(takers)}.`,
    told.length > 0 && `Default: ${told.join("; ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
  const [only] = forms.values();
  return {
    ...(forms.size === 1 ? only : { anyOf: [...forms.values()] }),
    ...(description && { description }),
  };
}

function hasRefs(schema: JsonObject): boolean {
  let found = false;
  walkSchema(schema, (node) => {
    found ||= node.$ref !== undefined;
  });
  return found;
}

/** Points the node's references at the root's new place. */
function rehome({ $id, $schema, ...node }: JsonObject, root: JsonObject, home: string): JsonObject {
  const moved = mapSubschemas(node, (child) =>
    isObject(child) ? rehome(child, root, home) : child,
  );
  const steps = typeof node.$ref === "string" ? stepsOfRef(root, node.$ref) : undefined;
  if (!steps) return moved;
  const escaped = steps.map((step) => encodeURI(step.replaceAll("~", "~0").replaceAll("/", "~1")));
  return { ...moved, $ref: [home, ...escaped].join("/") };
}
