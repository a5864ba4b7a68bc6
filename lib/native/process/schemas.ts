// The user's schemas, converted and checked by the user's own copy of their library.
import type { JsonObject } from "@/lib/domain/json";
import type { ZodIssue } from "@/lib/sandbox/protocol";
import type { SchemaSide } from "@/lib/sandbox/vm/libraries/library";
import { isRecord } from "@/lib/sandbox/vm/missing";
import { zodVersionOf } from "@/lib/sandbox/vm/schemas";
import { toJson } from "@/lib/sandbox/vm/to-json";
import { userPackage } from "./loader";
import { type Callable, hasMethod, type Members, type SdkTool } from "./native-tool";

type StandardIssue = { message: string; code?: string; path?: unknown[] };
/** https://standardschema.dev, which Zod, Valibot and ArkType implement. */
type Standard = {
  vendor: string;
  validate: (value: unknown) => Promise<{ value?: unknown; issues?: StandardIssue[] }>;
  jsonSchema?: Record<SchemaSide, (options: { target: string }) => unknown>;
};

const standardOf = (schema: unknown): Standard | undefined =>
  (schema as Members | undefined)?.["~standard"] as Standard | undefined;

export function asJsonSchema(converted: unknown): JsonObject {
  if (!isRecord(converted) || Array.isArray(converted)) {
    throw new TypeError("It is not a Zod, Valibot or ArkType schema, nor a JSON Schema object.");
  }
  const { $schema: _, ...schema } = toJson(converted) as JsonObject;
  return Object.keys(schema).length > 0 ? schema : { type: "object", properties: {} };
}

/** A function of the user's copy of a package. */
export async function converterFrom(
  name: string,
  exported: string,
  file: string,
): Promise<Callable> {
  const found = (await userPackage(name, file))?.[exported];
  if (typeof found === "function") return found as Callable;
  throw new Error(`Its schema is converted by the package ${name}, which is not installed.`);
}

/** Some SDKs take `{ city: z.string() }` for `z.object({ city: z.string() })`. */
export async function wholeSchema(schema: unknown, file: string): Promise<unknown> {
  const isPlain = isRecord(schema) && !standardOf(schema) && !zodVersionOf(schema);
  const version = isPlain && Object.values(schema).map(zodVersionOf).find(Boolean);
  if (!version) return schema;
  // Before 3.25, Zod has no path for each version.
  const name = (await userPackage(`zod/v${version}`, file)) ? `zod/v${version}` : "zod";
  return (await converterFrom(name, "object", file))(schema);
}

async function convert(schema: unknown, side: SchemaSide, file: string): Promise<unknown> {
  // The AI SDK's `jsonSchema()` and `zodSchema()` wrap one.
  if (isRecord(schema) && "jsonSchema" in schema) return schema.jsonSchema;
  const standard = standardOf(schema);
  if (standard?.jsonSchema) return standard.jsonSchema[side]({ target: "draft-07" });
  if (zodVersionOf(schema) === 4) {
    const toJSONSchema = await converterFrom("zod/v4/core", "toJSONSchema", file);
    return toJSONSchema(schema, { target: "draft-7", io: side });
  }
  if (zodVersionOf(schema) === 3) {
    const { zodToJsonSchema } = await import("zod-to-json-schema");
    return zodToJsonSchema(schema as never, { $refStrategy: "none", pipeStrategy: side });
  }
  if (standard?.vendor === "valibot") {
    const toJsonSchema = await converterFrom("@valibot/to-json-schema", "toJsonSchema", file);
    return toJsonSchema(schema, { typeMode: side, errorMode: "ignore" });
  }
  if (hasMethod(schema, "toJsonSchema")) return schema.toJsonSchema();
  if (standard) throw new TypeError(`${standard.vendor} gives no JSON Schema for it.`);
  return schema;
}

/** For a tool whose SDK has no converter of its own. */
export async function jsonSchemaOf(
  schema: unknown,
  side: SchemaSide,
  file: string,
): Promise<JsonObject> {
  return asJsonSchema(await convert(await wholeSchema(schema ?? {}, file), side, file));
}

function issuesOf(issues: readonly StandardIssue[]): ZodIssue[] {
  return Array.from(issues, ({ code = "custom", message, path = [] }) => ({
    code,
    message,
    path: Array.from(path, (step) => (isRecord(step) ? step.key : step) as string | number),
  }));
}

/** Any schema that can check a value, with the one method of Zod's that calls need. */
export function validatorOf(schema: unknown): SdkTool["validator"] {
  if (zodVersionOf(schema)) return schema as SdkTool["validator"];
  const standard = standardOf(schema);
  if (standard) {
    return {
      async safeParseAsync(given) {
        const { value, issues } = await standard.validate(given);
        if (issues) return { success: false, error: { issues: issuesOf(issues) } };
        return { success: true, data: value };
      },
    };
  }
  if (!hasMethod(schema, "validate")) return undefined;
  return {
    async safeParseAsync(given) {
      type Checked = {
        success: boolean;
        value: unknown;
        error: Error & { issues?: StandardIssue[] };
      };
      const { success, value, error } = (await schema.validate(given)) as Checked;
      if (success) return { success, data: value };
      return { success, error: { issues: issuesOf(error.issues ?? [error]) } };
    },
  };
}
