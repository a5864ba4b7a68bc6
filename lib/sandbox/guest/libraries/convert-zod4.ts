import { type $ZodTypes, toJSONSchema } from "zod/v4/core";
import type { JsonObject } from "@/lib/domain/json";
import { attempt } from "../missing";
import type { Observer, Side } from "./library";

const UNSENDABLE = ["date", "bigint", "map", "set", "symbol", "function", "nan", "file"];
const ON_THE_WIRE: Record<string, object> = {
  date: { type: "string", format: "date-time" },
  bigint: { type: "integer" },
};

export function convertZod4(schema: $ZodTypes, side: Side, observer: Observer): JsonObject {
  return toJSONSchema(schema, {
    io: side,
    unrepresentable: "any",
    override({ zodSchema, jsonSchema, path }) {
      const { def } = zodSchema._zod;
      if (UNSENDABLE.includes(def.type)) {
        Object.assign(jsonSchema, ON_THE_WIRE[def.type]);
        if (!("coerce" in def && def.coerce)) observer.onUnsendable(def.type, path);
      }
      // `.int()` adds these, and they tell the model nothing.
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      for (const { _zod: check } of def.checks ?? []) {
        if (check.def.check !== "custom") continue;
        const said = attempt(() => check.def.error?.({} as never));
        const message = "value" in said && typeof said.value === "string" ? said.value : undefined;
        observer.onRefinement(path, message);
      }
    },
  }) as JsonObject;
}
