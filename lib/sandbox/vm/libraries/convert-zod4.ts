import { type $ZodTypes, toJSONSchema } from "zod/v4/core";
import type { Json, JsonObject } from "@/lib/domain/json";
import { attempt } from "../missing";
import type { Observer, SchemaSide } from "./library";

const NON_JSON_TYPES = ["date", "bigint", "map", "set", "symbol", "function", "nan", "file"];
const JSON_FORMS: Record<string, object> = {
  date: { type: "string", format: "date-time" },
  bigint: { type: "integer" },
};

const QUIET: Observer = { onNonJsonType() {}, onRefinement() {} };

export function convertZod4(schema: $ZodTypes, side: SchemaSide, observer: Observer): JsonObject {
  return toJSONSchema(schema, {
    io: side,
    unrepresentable: "any",
    override({ zodSchema, jsonSchema, path }) {
      const { def } = zodSchema._zod;
      if (NON_JSON_TYPES.includes(def.type)) {
        Object.assign(jsonSchema, JSON_FORMS[def.type]);
        if (!("coerce" in def && def.coerce)) observer.onNonJsonType(def.type, path);
      }
      // `.int()` adds these, and they tell the model nothing.
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      // Zod describes only the first schema of a pipe, and no default that follows a transform.
      if (def.type === "pipe" && def.in._zod.def.type !== "transform") {
        observer.onDropped?.(path, convertZod4(def.out as $ZodTypes, side, QUIET));
      } else if (def.type === "default" && !("default" in jsonSchema)) {
        observer.onDropped?.(path, { default: def.defaultValue as Json });
      }
      for (const { _zod: check } of def.checks ?? []) {
        if (check.def.check !== "custom") continue;
        const given = attempt(() => check.def.error?.({} as never));
        const message =
          "value" in given && typeof given.value === "string" ? given.value : undefined;
        observer.onRefinement(path, message);
      }
    },
  }) as JsonObject;
}
