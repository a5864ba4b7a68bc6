import type { Edit } from "@/lib/domain/edit";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolDefinition, ToolSpec } from "@/lib/domain/tool";
import { type EveryField, withoutUndefined } from "@/lib/utils/collections";
import { atPath, canonicalJson, isObject, stringifyJson } from "@/lib/utils/json";
import { flatten } from "./shapes";
import { mapSubschemas, nodesOf, propertiesOf, requiredOf, stepsOfRef } from "./walk";

export type MergeEdit = Extract<Edit, { kind: "merge" }>;
export type MergeBranch = { value: string; tool: ToolSpec };
/** A branch that has a parameter, and its definition there. */
type BranchField = { value: string; node: JsonObject };

/** One tool that takes every branch's parameters, and one more that picks the branch. */
export function mergeTools(edit: MergeEdit, branches: [MergeBranch, ...MergeBranch[]]): ToolSpec {
  const definitions = new Map<string, Json>();
  const shapes = branches.map(({ tool }, index) => {
    const hasRefs = nodesOf(tool.inputSchema).some(({ node }) => node.$ref !== undefined);
    if (!hasRefs) return flatten(tool.inputSchema, tool.inputSchema);
    const moved = rebaseRefs(tool.inputSchema, tool.inputSchema, `#/$defs/branch${index + 1}`);
    definitions.set(`branch${index + 1}`, moved);
    return flatten(moved, { $defs: Object.fromEntries(definitions) });
  });

  const names = new Set(shapes.flatMap((shape) => Object.keys(propertiesOf(shape))));
  const properties = [...names].map((name) => {
    const fields = branches.flatMap(({ value }, index) => {
      const node = atPath(shapes[index], ["properties", name]);
      return node === undefined ? [] : { value, node: isObject(node) ? node : {} };
    });
    return [name, combine(fields, edit.parameter, fields.length === branches.length)];
  });
  const selector = {
    type: "string",
    enum: branches.map(({ value }) => value),
    description: branches.map(({ value, tool }) => `${value}: ${tool.description}`).join("\n"),
  };
  const alwaysRequired = [...names].filter((name) =>
    shapes.every((shape) => requiredOf(shape).includes(name)),
  );
  const inputExamples = branches.flatMap(({ value, tool }) =>
    (tool.inputExamples ?? []).map((input) => ({ [edit.parameter]: value, ...input })),
  );
  const inAll = (option: "strict" | "deferLoading"): boolean | undefined => {
    const first = branches[0].tool[option];
    return branches.every(({ tool }) => tool[option] === first) ? first : undefined;
  };

  return withoutUndefined<ToolSpec & EveryField<ToolDefinition>>({
    id: edit.name,
    name: edit.name,
    description: edit.description,
    inputSchema: {
      type: "object",
      properties: Object.fromEntries([[edit.parameter, selector], ...properties]),
      required: [edit.parameter, ...alwaysRequired],
      ...(definitions.size > 0 && { $defs: Object.fromEntries(definitions) }),
    },
    outputSchema: undefined,
    inputExamples: inputExamples.length > 0 ? inputExamples : undefined,
    strict: inAll("strict"),
    deferLoading: inAll("deferLoading"),
    cacheControl: branches.findLast(({ tool }) => tool.cacheControl)?.tool.cacheControl,
    place: branches[0].tool.place,
    implementation: branches.some(({ tool }) => tool.implementation === "code") ? "code" : "none",
    merged: { parameter: edit.parameter, branches },
  });
}

/**
 * One parameter from its definitions in several tools. Those that differ only in wording or in their
 * default count as one. A default that differs between branches goes in the description, since
 * in the schema it would be filled in for all of them.
 */
function combine(fields: BranchField[], parameter: string, isInAll: boolean): JsonObject {
  const when = (some: BranchField[]): string =>
    `when ${parameter} is ${some.map(({ value }) => stringifyJson(value)).join(" or ")}`;
  const defaultOf = ({ node }: BranchField): string =>
    node.default === undefined ? "" : stringifyJson(node.default);
  const defaults = [...new Set(fields.map(defaultOf))];
  const isCommon = isInAll && defaults.length === 1;
  const schemas = new Map(
    fields.map(({ node: { description: _description, ...schema } }) => {
      if (!isCommon) delete schema.default;
      return [canonicalJson(schema), schema];
    }),
  );
  const defaultNotes = (isCommon ? [] : defaults.filter(Boolean)).map((text) => {
    const withDefault = fields.filter((field) => defaultOf(field) === text);
    return defaults.length === 1 ? text : `${text} ${when(withDefault)}`;
  });
  const description = [
    fields.find(({ node }) => node.description)?.node.description,
    !isInAll && `Only ${when(fields)}.`,
    defaultNotes.length > 0 && `Default: ${defaultNotes.join("; ")}.`,
  ]
    .filter(Boolean)
    .join(" ");
  const [only] = schemas.values();
  return {
    ...(schemas.size === 1 ? only : { anyOf: [...schemas.values()] }),
    ...(description && { description }),
  };
}

/** Points the node's references at the root's new place. */
function rebaseRefs(
  { $id, $schema, ...node }: JsonObject,
  root: JsonObject,
  base: string,
): JsonObject {
  const moved = mapSubschemas(node, (child) =>
    isObject(child) ? rebaseRefs(child, root, base) : child,
  );
  const steps = typeof node.$ref === "string" ? stepsOfRef(root, node.$ref) : undefined;
  if (!steps) return moved;
  const escaped = steps.map((step) => encodeURI(step.replaceAll("~", "~0").replaceAll("/", "~1")));
  return { ...moved, $ref: [base, ...escaped].join("/") };
}
