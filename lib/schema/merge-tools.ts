import type { Edit } from "@/lib/domain/edit";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { atPath, canonicalJson, isObject, stringifyJson } from "@/lib/utils/json";
import { flatten } from "./shapes";
import { mapSubschemas, propertiesOf, requiredOf, stepsOfRef, walkSchema } from "./walk";

export type MergeEdit = Extract<Edit, { kind: "merge" }>;
export type Branch = { value: string; tool: ToolSpec };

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
    const nodes = shapes.flatMap((shape) => atPath(propertiesOf(shape), [name]) ?? []);
    const takers = branches.filter((_branch, index) => atPath(shapes[index], ["properties", name]));
    const values = takers.map(({ value }) => stringifyJson(value)).join(" or ");
    const scope =
      takers.length < branches.length ? `Only when ${edit.parameter} is ${values}.` : "";
    return [name, combine(nodes, scope)];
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

/** One parameter from its definitions in several tools. Those that differ only in wording count as one. */
function combine(nodes: Json[], scope: string): JsonObject {
  const objects = nodes.map((node) => (isObject(node) ? node : {}));
  const forms = new Map(
    objects.map(({ description: _description, ...form }) => [canonicalJson(form), form]),
  );
  const description = [objects.find((node) => node.description)?.description, scope]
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
