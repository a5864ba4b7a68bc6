import * as z from "zod/v3";
import { ignoreOverride, zodToJsonSchema } from "zod-to-json-schema";
import type { JsonObject } from "@/lib/domain/json";
import { libraries, type Observer, type SchemaSide } from "./library";

const NON_JSON_TYPES = /^Zod(Date|BigInt|Map|Set|Symbol|Function|NaN)$/;

type DefinedTool = {
  typeName?: string;
  coerce?: boolean;
  effect?: { type: string };
  out?: z.ZodTypeAny;
  innerType?: z.ZodTypeAny;
};

function convert(schema: z.ZodTypeAny, side: SchemaSide, observer: Observer): JsonObject {
  const preprocessed: string[] = [];
  return zodToJsonSchema(schema, {
    $refStrategy: "none",
    pipeStrategy: side,
    effectStrategy: side === "input" ? "input" : "any",
    override(definition, { currentPath }, seen) {
      const here = `${currentPath.join("/")}/`;
      const first = seen?.path.join("/");
      // A recursive schema keeps its reference. One that is only reused is inlined.
      if (first && seen?.jsonSchema === undefined && here.startsWith(`${first}/`)) {
        return { $ref: first };
      }
      if (seen) observer.onReuse?.();
      const { typeName = "", coerce, effect, out, innerType } = definition as DefinedTool;
      if (out) observer.onDropped?.(currentPath, zodToJsonSchema(out) as JsonObject);
      if (typeName === "ZodOptional" && innerType instanceof z.ZodDefault) {
        observer.onDropped?.(currentPath, { default: innerType._def.defaultValue() });
      }
      if (effect?.type === "preprocess") preprocessed.push(here);
      if (effect?.type === "refinement") observer.onRefinement(currentPath);
      const type = NON_JSON_TYPES.exec(typeName)?.[1]?.toLowerCase();
      if (type && !coerce && !preprocessed.includes(here))
        observer.onNonJsonType(type, currentPath);
      return ignoreOverride;
    },
  }) as JsonObject;
}

libraries.zod3 = { z, convert, ownConverter: zodToJsonSchema };
