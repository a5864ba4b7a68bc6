import type { Severity } from "@/lib/domain/finding";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { hasError } from "@/lib/domain/problems";
import type { ToolSpec } from "@/lib/domain/tool";
import { atPath, isObject } from "@/lib/utils/json";
import { acceptsNull, flatten, shapesOf } from "../shapes";
import { itemSchema, nestsDeeperThan, propertiesOf, requiredOf, walkSchema } from "../walk";
import { aliasesOf } from "./aliases";
import { anthropicStrictExcess, openaiStrictExcess } from "./budgets";
import { definitionOf } from "./definition";
import { DIALECTS, MCP_NAMES, PORTABLE_DESCRIPTION } from "./dialects";
import { rewriteSchema } from "./rewrite-schema";
import { type Change, describeChange, type Rewriting } from "./rewriting";
import { TARGET_LABELS, type Target } from "./target";

export type { Change, Target };

export type ConvertedTool = {
  toolId: string;
  /** On the wire. */
  name: string;
  description: string;
  /** On the wire. */
  schema: JsonObject;
  /** False, even for a strict target, if the schema cannot be strict. */
  strict: boolean;
  /** In that API's own shape. */
  definition: JsonObject;
  changes: Change[];
};

/** `tool` is an id; without one, the problem is with the set as a whole. */
type TargetProblem = { tool?: string; severity: Severity; message: string };

/** A tool with an error is not among `tools`: the target would refuse it, and the whole request with it. */
export type Conversion = { tools: ConvertedTool[]; problems: TargetProblem[] };

type ConvertedSchema = Pick<Rewriting, "aliases" | "changes"> & {
  schema: JsonObject;
  strict: boolean;
  problems: TargetProblem[];
};

function perTarget<Key extends object, Result>(
  compute: (key: Key, target: Target) => Result,
): (key: Key, target: Target) => Result {
  const known = new WeakMap<Key, Partial<Record<Target, Result>>>();
  return (key, target) => {
    const results = known.get(key) ?? {};
    known.set(key, results);
    results[target] ??= compute(key, target);
    return results[target];
  };
}

const convertSchema = perTarget((root: JsonObject, target): ConvertedSchema => {
  if (target === "mcp") {
    const schema = { ...root, type: "object" };
    return { schema, strict: false, aliases: new Map(), changes: [], problems: [] };
  }
  const dialect = DIALECTS[target];
  const label = TARGET_LABELS[target];
  const names: string[][] = [];
  if (dialect.parameterNames)
    walkSchema(root, (node) => names.push(Object.keys(propertiesOf(node))));
  const aliases = aliasesOf(names.flat(), dialect.parameterNames);
  const rewriting: Rewriting = { root, dialect, label, aliases, changes: [], refusals: [] };
  const schema = rewriteSchema(rewriting);
  const excess = target === "openai-strict" ? openaiStrictExcess(schema) : [];
  const refusals = [...new Set(rewriting.refusals), ...excess.map((size) => `It has ${size}.`)];

  if (dialect.strict && refusals.length > 0) {
    const loose = convertSchema(root, dialect.strict.otherwise);
    if (hasError(loose.problems)) return loose;
    const warnings = refusals.map(
      (refusal): TargetProblem => ({
        severity: "warning",
        message: `Sent without strict mode. ${refusal}`,
      }),
    );
    return { ...loose, problems: [...warnings, ...loose.problems] };
  }
  const distinct = new Map(
    rewriting.changes.map((change) => [change.path + change.message, change]),
  );
  const changes = [...distinct.values()];
  const reshaped = changes.filter(({ kind, keyword }) =>
    (kind === "lost" ? ["prefixItems", "$ref"] : ["items"]).includes(keyword),
  );
  const problems: TargetProblem[] = [
    ...refusals.map((message) => ({ severity: "error" as const, message })),
    ...reshaped.map((change) => ({
      severity: "warning" as const,
      message: describeChange(change),
    })),
  ];
  return { schema, strict: dialect.strict !== undefined, aliases, changes, problems };
});

/** Under the tool's own name. An experiment sends the same tools in a new order for every case. */
const usualDefinition = perTarget((spec: ToolSpec, target): JsonObject => {
  const { schema, strict } = convertSchema(spec.inputSchema, target);
  return Object.freeze(definitionOf(spec, target, { name: spec.name, schema, strict }));
});

/** The tools as a target gets them. The result is remembered for the array, so treat it as read-only. */
export const convertTools = perTarget((specs: ToolSpec[], target): Conversion => {
  const rule = target === "mcp" ? MCP_NAMES : DIALECTS[target].toolNames;
  const aliases = aliasesOf(
    specs.map(({ name }) => name),
    rule,
  );
  const tools: ConvertedTool[] = [];
  const problems: TargetProblem[] = [];
  const sent = new Set<string>();
  for (const spec of specs) {
    const { schema, strict, ...converted } = convertSchema(spec.inputSchema, target);
    const name = aliases.get(spec.name) ?? spec.name;
    const own = [...converted.problems];
    if (sent.has(name)) {
      own.push({ severity: "error", message: `Another tool is also named \`${spec.name}\`.` });
    }
    if (target.startsWith("openai") && spec.description.length > PORTABLE_DESCRIPTION) {
      const message =
        "The description is over 1,024 characters. It is sent whole, but Azure has refused such.";
      own.push({ severity: "note", message });
    }
    problems.push(...own.map((problem) => ({ tool: spec.id, ...problem })));
    if (hasError(own)) continue;

    sent.add(name);
    const message = `The name is sent as \`${name}\`, and mapped back.`;
    const renamed: Change = { path: "", kind: "rewritten", keyword: "name", message };
    tools.push({
      toolId: spec.id,
      name,
      description: spec.description,
      schema,
      strict,
      definition:
        name === spec.name
          ? usualDefinition(spec, target)
          : definitionOf(spec, target, { name, schema, strict }),
      changes: name === spec.name ? converted.changes : [renamed, ...converted.changes],
    });
  }
  return { tools, problems: [...problemsOfSet(tools, target), ...problems] };
});

function problemsOfSet(tools: ConvertedTool[], target: Target): TargetProblem[] {
  const most = target === "mcp" ? undefined : DIALECTS[target].mostTools;
  if (most !== undefined && tools.length > most) {
    const message = `${TARGET_LABELS[target]} takes at most ${most} tools, and there are ${tools.length}. Disable or merge some.`;
    return [{ severity: "error", message }];
  }
  if (target !== "anthropic-strict") return [];
  const totals = anthropicStrictExcess(
    tools.filter(({ strict }) => strict).map(({ schema }) => schema),
  );
  if (!totals) return [];
  const message = `The request is over Anthropic's budget for strict tools: ${totals}. Make fewer tools strict.`;
  return [{ severity: "error", message }];
}

/** Undoes the conversion in a call's arguments. If there is nothing to undo, it returns the same value. */
export function restoreArguments(tool: ToolSpec, target: Target, value: Json): Json {
  const root = tool.inputSchema;
  const { aliases, strict } = convertSchema(root, target);
  const nullMeansAbsent = strict && target === "openai-strict";
  if ((!nullMeansAbsent && aliases.size === 0) || nestsDeeperThan(value, LIMITS.nesting))
    return value;
  const originals = new Map([...aliases].map(([name, alias]) => [alias, name]));
  let changed = false;

  function restore(nodes: (Json | undefined)[], inner: Json): Json {
    const shapes = [...new Set(nodes.flatMap((node) => shapesOf(node, root)))];
    if (Array.isArray(inner)) {
      return inner.map((item, index) =>
        restore(
          shapes.map((shape) => itemSchema(shape, index)),
          item,
        ),
      );
    }
    if (!isObject(inner)) return inner;
    const meant = shapes.filter((shape) => hasTagsOf(inner, shape, root));
    const fields = Object.entries(inner).flatMap(([key, field]) => {
      const original = originals.get(key);
      const name = original === undefined || Object.hasOwn(inner, original) ? key : original;
      const nodeIn = (shape: JsonObject): Json | undefined => atPath(propertiesOf(shape), [name]);
      const holders = meant.filter((shape) => nodeIn(shape) !== undefined);
      if (holders.length === 0) {
        return [
          [
            key,
            restore(
              meant.map((shape) => shape.additionalProperties),
              field,
            ),
          ] as const,
        ];
      }
      const absent =
        nullMeansAbsent &&
        field === null &&
        holders.some((shape) => !requiredOf(shape).includes(name)) &&
        !holders.some((shape) => acceptsNull(nodeIn(shape), root));
      changed ||= absent || name !== key;
      return absent ? [] : [[name, restore(holders.map(nodeIn), field)] as const];
    });
    return Object.fromEntries(fields);
  }

  const restored = restore([root], value);
  return changed ? restored : value;
}

/** Whether no constant field, such as a union's tag, rules the shape out. */
function hasTagsOf(value: JsonObject, shape: JsonObject, root: JsonObject): boolean {
  return Object.entries(propertiesOf(shape)).every(([name, node]) => {
    const tag = flatten(node, root).const;
    return typeof tag !== "string" || (atPath(value, [name]) ?? tag) === tag;
  });
}
