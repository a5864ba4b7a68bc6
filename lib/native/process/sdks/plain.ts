// The AI SDK's tools, which are plain objects, and any others with a schema and a handler.
import type { JsonObject } from "@/lib/domain/json";
import { TOOL_KEYS } from "@/lib/sandbox/program/program";
import { shownResult } from "@/lib/sandbox/vm/call-values";
import { valueIn } from "@/lib/sandbox/vm/definitions";
import { withApplicationMembers } from "../application-context";
import { userPackage } from "../loader";
import {
  type Callable,
  type Candidate,
  hasMethod,
  type Members,
  type SdkTool,
} from "../native-tool";
import { asJsonSchema, jsonSchemaOf, validatorOf, wholeSchema } from "../schemas";

type Part = keyof typeof TOOL_KEYS;

export function memberOf(value: Members, part: Part): unknown {
  return TOOL_KEYS[part].map((key) => value[key]).find((member) => (member ?? null) !== null);
}

/** A part of the finished tool, or else as its definition gave it. */
function partOf({ value, definition }: Candidate, part: Part): unknown {
  const made = memberOf(value, part);
  // A description may be a function, and `{ type: "function", function: {…} }` has no handler.
  const isFunction = typeof made === "function" && !("~standard" in made);
  const isUsable =
    part === "handler" ? isFunction : made !== undefined && !(isFunction && definition);
  if (isUsable) return made;
  const given = definition?.parts[part];
  if (given && "error" in given && part !== "handler") throw given.error;
  return valueIn(given);
}

export function nameOf(candidate: Candidate): string {
  const { key, definition, isOffered } = candidate;
  const own = partOf(candidate, "name");
  // The id of a provider's tool, such as `openai.web_search`, is not what a model is sent.
  const isKeyed =
    isOffered && key !== undefined && (own === undefined || own === candidate.value.id);
  if (isKeyed) return key;
  return definition?.name ?? (typeof own === "string" ? own : key) ?? "tool";
}

export function descriptionOf(candidate: Candidate): string {
  const description = partOf(candidate, "description") ?? "";
  if (typeof description === "string") return description;
  throw new TypeError("Its description is not a string.");
}

/** An output schema only checks results, so one that JSON Schema cannot express is left out. */
export async function outputSchemaOf(candidate: Candidate): Promise<SdkTool["outputSchema"]> {
  const schema = valueIn(candidate.definition?.parts.output) ?? memberOf(candidate.value, "output");
  if (!schema) return undefined;
  return jsonSchemaOf(schema, "output", candidate.file).catch(() => undefined);
}

/** The AI SDK's own wrapper of a schema, which has its JSON Schema and may have `validate`. */
async function aiSdkSchema(candidate: Candidate, schema: unknown): Promise<Members | undefined> {
  const { definition, value, file } = candidate;
  if (definition?.site.kind === "schema" || typeof value.name === "string") return undefined;
  const ai = await userPackage("ai", file);
  // Version 4 exports only `zodSchema`.
  const wrap = ai?.asSchema ?? (hasMethod(schema, "safeParseAsync") && ai?.zodSchema);
  const isItsKind =
    typeof schema === "function" || validatorOf(schema) || "jsonSchema" in Object(schema);
  return wrap && isItsKind ? ((wrap as Callable)(schema) as Members) : undefined;
}

export async function plainTool(candidate: Candidate): Promise<SdkTool> {
  const { value, definition, file } = candidate;
  const schema = await wholeSchema(partOf(candidate, "schema"), file);
  const wrapped = await aiSdkSchema(candidate, schema);
  const convertPlainly = (): Promise<JsonObject> => jsonSchemaOf(schema, "input", file);
  const convertAsAiSdk = async (): Promise<JsonObject> => asJsonSchema(await wrapped?.jsonSchema);
  // An object that `tool()` did not make may be meant for another loop than the AI SDK's.
  const converted = await (wrapped
    ? convertAsAiSdk().catch((error) =>
        definition?.site.kind === "call" ? Promise.reject(error) : convertPlainly(),
      )
    : convertPlainly());
  const { description: ofSchema, ...undescribed } = converted;
  const usesSchemaText =
    partOf(candidate, "description") === undefined && typeof ofSchema === "string";
  const handler = partOf(candidate, "handler");
  const config = handler === memberOf(value, "handler") ? value : (definition?.config ?? value);
  // Anthropic's helpers keep the JSON Schema, and parse with the Zod schema that they were given.
  const validator = [schema, wrapped, valueIn(definition?.parts.schema)]
    .map(validatorOf)
    .find(Boolean);

  const run: SdkTool["run"] = async ({ data, callId, signal, callTool, context }) => {
    const members = { toolCallId: callId, messages: [], abortSignal: signal, signal, callTool };
    const options = withApplicationMembers({ ...members, log: console, ...context }, [
      "experimental_context",
      "context",
      "session",
    ]);
    const returned = await (handler as Callable).call(config, data, options);
    return shownResult(config, { callId, data, returned });
  };
  return {
    name: nameOf(candidate),
    description: usesSchemaText ? ofSchema : descriptionOf(candidate),
    inputSchema: usesSchemaText ? undescribed : converted,
    outputSchema: await outputSchemaOf(candidate),
    config,
    validator,
    run: typeof handler === "function" ? run : undefined,
  };
}
