import * as z from "zod/v3";
import { ignoreOverride, zodToJsonSchema } from "zod-to-json-schema";
import type { JsonObject } from "@/lib/domain/json";
import { libraries, type Observer, type SchemaSide } from "./library";

const NON_JSON_TYPES = /^Zod(Date|BigInt|Map|Set|Symbol|Function|NaN)$/;

type DefinedTool = { typeName?: string; coerce?: boolean; effect?: { type: string } };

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
      const { typeName = "", coerce, effect } = definition as DefinedTool;
      if (effect?.type === "preprocess") preprocessed.push(here);
      if (effect?.type === "refinement") observer.onRefinement(currentPath);
      const type = NON_JSON_TYPES.exec(typeName)?.[1]?.toLowerCase();
      if (type && !coerce && !preprocessed.includes(here))
        observer.onNonJsonType(type, currentPath);
      return ignoreOverride;
    },
  }) as JsonObject;
}

libraries.zod3 = { z, convert };
