import type { Severity } from "@/lib/domain/finding";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { hasError } from "@/lib/domain/problems";
import type { ToolSpec } from "@/lib/domain/tool";
import { getOrInsert, memoized, uniqueBy } from "@/lib/utils/collections";
import { atPath, isObject } from "@/lib/utils/json";
import { acceptsNull, flatten, shapesOf } from "../shapes";
import { itemSchema, nestsDeeperThan, nodesOf, propertiesOf, requiredOf } from "../walk";
import { aliasesOf } from "./aliases";
import { anthropicStrictViolation, openaiStrictViolations } from "./budgets";
import { type ConversionState, describeChange, type SchemaChange } from "./conversion-state";
import { definitionOf } from "./definition";
import { DIALECTS, MAX_PORTABLE_DESCRIPTION, MCP_NAMES } from "./dialects";
import { convertOptions } from "./options";
import { rewriteSchema } from "./rewrite-schema";
import { TARGET_LABELS, type Target } from "./target";

export type ConvertedTool = {
  toolId: string;
  /** As sent to the provider, like `schema`. */
  name: string;
  description: string;
  schema: JsonObject;
  /** False, even for a strict target, if the schema cannot be strict. */
  strict: boolean;
  /** In that API's own shape. */
  definition: JsonObject;
  changes: SchemaChange[];
};

/** `tool` is an id; without one, the problem is with the set as a whole. */
type TargetProblem = { tool?: string; severity: Severity; message: string };

/** A tool with an error is not among `tools`: the target would refuse it, and the whole request with it. */
export type Conversion = { tools: ConvertedTool[]; problems: TargetProblem[] };

type ConvertedSchema = Pick<ConversionState, "aliases" | "changes"> & {
  schema: JsonObject;
  strict: boolean;
  problems: TargetProblem[];
};

/** As `memoized`, with one result for each target. */
export function memoizedByTarget<Key extends object, Result>(
  compute: (key: Key, target: Target) => Result,
): (key: Key, target: Target) => Result {
  const resultsFor = memoized((_key: Key) => new Map<Target, Result>());
  return (key, target) => getOrInsert(resultsFor(key), target, () => compute(key, target));
}

const MAX_CACHE_MARKS = 4;

const warning = (message: string): TargetProblem => ({ severity: "warning", message });

const convertSchema = memoizedByTarget((root: JsonObject, target): ConvertedSchema => {
  if (target === "mcp") {
    const schema = { ...root, type: "object" };
    return { schema, strict: false, aliases: new Map(), changes: [], problems: [] };
  }
  const dialect = DIALECTS[target];
  const label = TARGET_LABELS[target];
  const nodes = dialect.parameterNames ? nodesOf(root) : [];
  const names = nodes.flatMap(({ node }) => Object.keys(propertiesOf(node)));
  const aliases = aliasesOf(names, dialect.parameterNames);
  const state: ConversionState = { root, dialect, label, aliases, changes: [], refusals: [] };
  const schema = rewriteSchema(state);
  const violations = dialect.strict?.allRequired ? openaiStrictViolations(schema) : [];
  const refusals = [...new Set(state.refusals), ...violations.map((size) => `It has ${size}.`)];

  if (dialect.strict && refusals.length > 0) {
    const loose = convertSchema(root, dialect.strict.otherwise);
    if (hasError(loose.problems)) return loose;
    const warnings = refusals.map((why) => warning(`Sent without strict mode. ${why}`));
    return { ...loose, problems: [...warnings, ...loose.problems] };
  }
  const changes = uniqueBy(state.changes, ({ path, message }) => path + message);
  const reshaped = changes.filter(({ kind, keyword }) =>
    (kind === "lost" ? ["prefixItems", "$ref"] : ["items"]).includes(keyword),
  );
  const problems: TargetProblem[] = [
    ...refusals.map((message) => ({ severity: "error" as const, message })),
    ...reshaped.map((change) => warning(describeChange(change))),
  ];
  return { schema, strict: dialect.strict !== undefined, aliases, changes, problems };
});

/** The target whose rules the tool's schema follows: a tool may ask for strict mode by itself. */
export function schemaTargetOf({ strict }: ToolSpec, target: Target): Target {
  return (strict && target !== "mcp" && DIALECTS[target].whenStrict) || target;
}

function convertTool(
  spec: ToolSpec,
  target: Target,
  name: string,
): { tool: ConvertedTool; problems: TargetProblem[] } {
  const converted = convertSchema(spec.inputSchema, schemaTargetOf(spec, target));
  const { schema, strict, aliases, problems } = converted;
  const { options, changes } = convertOptions(spec, target, aliases);
  const message = `The name is sent as \`${name}\`, and mapped back.`;
  if (name !== spec.name)
    changes.unshift({ path: "", kind: "rewritten", keyword: "name", message });
  const tool: ConvertedTool = {
    toolId: spec.id,
    name,
    description: spec.description,
    schema,
    strict,
    definition: Object.freeze(definitionOf(spec, target, { name, schema, strict, options })),
    changes: [...changes, ...converted.changes],
  };
  return { tool, problems };
}

/** Memoized, because an experiment sends the same tools in a new order for every case. */
const convertWithoutAlias = memoizedByTarget((spec: ToolSpec, target) =>
  convertTool(spec, target, spec.name),
);

/** The tools as a target gets them. The result is memoized for the array, so treat it as read-only. */
export const convertTools = memoizedByTarget((specs: ToolSpec[], target): Conversion => {
  const rule = target === "mcp" ? MCP_NAMES : DIALECTS[target].toolNames;
  const names = specs.map(({ name }) => name);
  const aliases = aliasesOf(names, rule);
  const tools: ConvertedTool[] = [];
  const problems: TargetProblem[] = [];
  const sent = new Set<string>();
  for (const spec of specs) {
    const name = aliases.get(spec.name) ?? spec.name;
    const converted =
      name === spec.name ? convertWithoutAlias(spec, target) : convertTool(spec, target, name);
    const own = [...converted.problems];
    if (sent.has(name)) {
      own.push({ severity: "error", message: `Another tool is also named \`${spec.name}\`.` });
    }
    if (target.startsWith("openai") && spec.description.length > MAX_PORTABLE_DESCRIPTION) {
      const message =
        "The description is over 1,024 characters. It is sent in full, but Azure has rejected descriptions this long.";
      own.push({ severity: "note", message });
    }
    problems.push(...own.map((problem) => ({ tool: spec.id, ...problem })));
    if (hasError(own)) continue;

    sent.add(name);
    tools.push(converted.tool);
  }
  return { tools, problems: [...problemsOfSet(tools, target), ...problems] };
});

function problemsOfSet(tools: ConvertedTool[], target: Target): TargetProblem[] {
  const most = target === "mcp" ? undefined : DIALECTS[target].maxTools;
  if (most !== undefined && tools.length > most) {
    const message = `${TARGET_LABELS[target]} takes at most ${most} tools, and there are ${tools.length}. Disable or merge some.`;
    return [{ severity: "error", message }];
  }
  if (!target.startsWith("anthropic")) return [];
  const marks = tools.filter(({ definition }) => definition.cache_control).length;
  if (marks > MAX_CACHE_MARKS) {
    const message = `Anthropic takes at most ${MAX_CACHE_MARKS} cache marks, and the tools have ${marks}. One on the last tool covers them all.`;
    return [{ severity: "error", message }];
  }
  const strictSchemas = tools.filter(({ strict }) => strict).map(({ schema }) => schema);
  const totals = anthropicStrictViolation(strictSchemas);
  if (!totals) return [];
  const message = `The request is over Anthropic's budget for strict tools: ${totals}. Make fewer tools strict.`;
  return [{ severity: "error", message }];
}

/** Undoes the conversion in a call's arguments. If there is nothing to undo, it returns the same value. */
export function restoreArguments(tool: ToolSpec, target: Target, value: Json): Json {
  const root = tool.inputSchema;
  const { aliases, strict } = convertSchema(root, schemaTargetOf(tool, target));
  const nullMeansAbsent = strict && target.startsWith("openai");
  if ((!nullMeansAbsent && aliases.size === 0) || nestsDeeperThan(value, LIMITS.nesting))
    return value;
  const originals = new Map([...aliases].map(([name, alias]) => [alias, name]));
  let changed = false;

  function restore(nodes: (Json | undefined)[], inner: Json): Json {
    const shapes = [...new Set(nodes.flatMap((node) => shapesOf(node, root)))];
    if (Array.isArray(inner)) {
      const schemasAt = (index: number) => shapes.map((shape) => itemSchema(shape, index));
      return inner.map((item, index) => restore(schemasAt(index), item));
    }
    if (!isObject(inner)) return inner;
    const candidates = shapes.filter((shape) => matchesTags(inner, shape, root));
    const fields = Object.entries(inner).flatMap(([key, field]) => {
      const original = originals.get(key);
      const name = original === undefined || Object.hasOwn(inner, original) ? key : original;
      const nodeIn = (shape: JsonObject): Json | undefined => atPath(propertiesOf(shape), [name]);
      const declaring = candidates.filter((shape) => nodeIn(shape) !== undefined);
      if (declaring.length === 0) {
        const extras = candidates.map((shape) => shape.additionalProperties);
        return [[key, restore(extras, field)] as const];
      }
      const absent =
        nullMeansAbsent &&
        field === null &&
        declaring.some((shape) => !requiredOf(shape).includes(name)) &&
        !declaring.some((shape) => acceptsNull(nodeIn(shape), root));
      changed ||= absent || name !== key;
      return absent ? [] : [[name, restore(declaring.map(nodeIn), field)] as const];
    });
    return Object.fromEntries(fields);
  }

  const restored = restore([root], value);
  return changed ? restored : value;
}

/** Whether no constant field, such as a union's tag, excludes the shape. */
function matchesTags(value: JsonObject, shape: JsonObject, root: JsonObject): boolean {
  return Object.entries(propertiesOf(shape)).every(([name, node]) => {
    const tag = flatten(node, root).const;
    return typeof tag !== "string" || (atPath(value, [name]) ?? tag) === tag;
  });
}
