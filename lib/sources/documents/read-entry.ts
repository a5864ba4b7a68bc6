import type { JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { ToolDefinition, ToolSpec } from "@/lib/domain/tool";
import { quoted } from "@/lib/schema/issue-text";
import { findSchemaError } from "@/lib/schema/schema-error";
import { flatten, shapesOf } from "@/lib/schema/shapes";
import { nestsDeeperThan, typesOf } from "@/lib/schema/walk";
import { type EveryField, withoutUndefined } from "@/lib/utils/collections";
import { atPath, isObject } from "@/lib/utils/json";
import { effectOfHints } from "@/lib/utils/mcp";
import { readDeclaredSettings } from "../declared-settings";
import { readOptions } from "../read-options";
import { fieldOf, keyOf, schemaStepsOf, type ToolEntry } from "./find-entries";
import { readSchema, standardSchema } from "./standard-schema";

/** `steps` is the path from the entry's body to the cause. */
type EntryProblem = { severity: "error" | "warning"; message: string; steps: string[] };
type ReadEntry = {
  name?: string;
  tool?: Omit<ToolSpec, "id" | "place">;
  problem?: EntryProblem;
};

const GEMINI_BUILT_INS = ["googlesearch", "googlesearchretrieval", "codeexecution", "urlcontext"];
/** Fields that are read elsewhere, or that no provider is sent, such as MCP's `title`. */
const NOT_OPTIONS =
  /^(name|description|type|title|icons|annotations|execution|_?meta|whetstone|output_?schema|response(_?json_?schema)?)$/i;

function error(message: string, steps: string[] = []): EntryProblem {
  return { severity: "error", message, steps };
}

/** Each named entry's id: its name, and `name#2` for a second of that name. */
export function idsOf(entries: ToolEntry[]): Map<ToolEntry, string> {
  const counts = new Map<string, number>();
  const ids = new Map<ToolEntry, string>();
  for (const entry of entries) {
    const name = nameOf(entry);
    if (name === undefined) continue;
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    ids.set(entry, count === 1 ? name : `${name}#${count}`);
  }
  return ids;
}

function nameOf({ body, key }: ToolEntry): string | undefined {
  if (!isObject(body)) return undefined;
  const name = fieldOf(body, "name") ?? key ?? (body.properties && body.title);
  return typeof name === "string" && name.trim() !== "" ? name : undefined;
}

export function readEntry(entry: ToolEntry): ReadEntry {
  const { body } = entry;
  if (!isObject(body)) return { problem: error(`Expected a tool, but found ${quoted(body)}.`) };
  const name = nameOf(entry);
  const schemaSteps = schemaStepsOf(body);
  const builtIn = schemaSteps ? undefined : builtInKind(body);
  // The usual kind of tool search is sent whenever a tool is deferred.
  if (/^tool_search(_tool_bm25.*)?$/.test(builtIn ?? "") && body.execution !== "client") return {};
  if (builtIn?.startsWith("tool_search_tool_regex")) {
    const message =
      "Deferred tools are searched by BM25, unless you choose regex in the model's options or give `--tool-search regex`.";
    return { problem: { severity: "warning", message, steps: [] } };
  }
  if (builtIn) {
    const message = `\`${builtIn}\` is run by the provider and has no schema, so it is left out.`;
    return { name, problem: { severity: "warning", message, steps: [] } };
  }
  if (name === undefined) {
    return { problem: error("Expected a tool with a `name`, or a list of them under `tools`.") };
  }
  const description = fieldOf(body, "description") ?? "";
  if (typeof description !== "string") {
    return { name, problem: error("Its `description` must be text.", ["description"]) };
  }
  if (nestsDeeperThan(body, LIMITS.nesting)) {
    return { name, problem: error(`It is nested more than ${LIMITS.nesting} levels deep.`) };
  }
  const input = schemaSteps ? readInput(body, schemaSteps) : withoutInput(body);
  if (input.problem) return { name, problem: input.problem };

  const { schema: outputSchema, problem } = readOutput(body);
  const declared = readDeclaredSettings(body.whetstone ?? {}, name);
  if (!declared.ok) return { name, problem: error(declared.error, ["whetstone"]) };
  const effect = effectOfHints(body.annotations);
  const settings = { ...(effect && { effect }), ...declared.value };
  const { options, warning } = readOptions(furtherFields(entry, schemaSteps));
  const tool = withoutUndefined<NonNullable<ReadEntry["tool"]> & EveryField<ToolDefinition>>({
    name,
    description,
    inputSchema: input.schema ?? { type: "object", properties: {} },
    writtenSchema: input.nonstandard,
    outputSchema,
    ...options,
    implementation: "none",
    settings: Object.keys(settings).length > 0 ? settings : undefined,
  });
  const ofOption = warning && { message: warning.message, steps: [warning.key] };
  return { name, tool, problem: problem ?? (ofOption && { severity: "warning", ...ofOption }) };
}

function furtherFields({ body, wrapper }: ToolEntry, schemaSteps?: string[]): JsonObject {
  // The keys of a bare JSON Schema are its keywords.
  if (schemaSteps?.length === 0 || !isObject(body)) return {};
  return Object.fromEntries(
    Object.entries({ ...wrapper, ...body }).filter(
      ([key]) => key !== schemaSteps?.[0] && !NOT_OPTIONS.test(key.trim()),
    ),
  );
}

/** For a tool with no schema: its type, if it is one that the provider defines. */
export function builtInKind(body: JsonObject): string | undefined {
  const { type } = body;
  const ours = ["function", "custom", "object"];
  if (typeof type === "string" && !ours.includes(type.toLowerCase())) return type;
  return keyOf(body, ...GEMINI_BUILT_INS);
}

type ReadSchema = { schema?: JsonObject; nonstandard?: JsonObject; problem?: EntryProblem };

/** A tool may have no schema, but a schema under a misspelt key must be reported. */
function withoutInput(body: JsonObject): ReadSchema {
  const stray = Object.keys(body).find(
    (key) => /param|^arg|^input(?!_?examples$)|^properties$/i.test(key) && body[key] !== null,
  );
  if (!stray) return {};
  const message = `\`${stray}\` is not read. The schema goes under \`parameters\` or \`inputSchema\`.`;
  return { problem: error(message, [stray]) };
}

function readInput(body: JsonObject, steps: string[]): ReadSchema {
  const written = atPath(body, steps) ?? null;
  const key = `\`${steps.join(".") || "The schema"}\``;
  const refusal = (predicate: string): ReadSchema => ({
    problem: error(`${key} ${predicate}`, steps),
  });
  if (!isObject(written))
    return refusal(`must be a JSON Schema object, but is ${quoted(written)}.`);
  if (Object.keys(written).length === 0) {
    // OpenAI reads empty `parameters` as none; MCP and Anthropic refuse an empty schema.
    return /^input/i.test(steps[0] ?? "") ? refusal('is empty. It needs `"type": "object"`.') : {};
  }
  const { schema, written: nonstandard } = readSchema(written);
  const types = shapesOf(schema, schema).flatMap(typesOf);
  const isFieldList = Object.values(flatten(schema, schema)).some(
    (field) => isObject(field) && field.type,
  );
  if (types.length === 0 && isFieldList) return refusal("must list its fields under `properties`.");
  const fault = findSchemaError(schema);
  if (fault) return { problem: error(`In ${key}, ${fault.message}`, [...steps, ...fault.steps]) };
  if (types.length > 0 && !types.includes("object")) {
    return refusal(`must describe an object, not ${types.join(" or ")}. Wrap it in a property.`);
  }
  return { schema: types.length === 0 ? { type: "object", ...schema } : schema, nonstandard };
}

function readOutput(body: JsonObject): ReadSchema {
  const key = keyOf(body, "outputschema", "responsejsonschema", "response");
  const written = key === undefined ? undefined : body[key];
  if (key === undefined || !isObject(written)) return {};
  const schema = standardSchema(written);
  const fault = findSchemaError(schema);
  if (!fault) return { schema };
  const message = `Results are not checked: in \`${key}\`, ${fault.message}`;
  return { problem: { severity: "warning", message, steps: [key, ...fault.steps] } };
}
