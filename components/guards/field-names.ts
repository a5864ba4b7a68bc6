import type { JsonObject } from "@/lib/domain/json";
import { parametersOf } from "@/lib/schema/parameters";

export function topLevelNames(schema: JsonObject): string[] {
  return parametersOf(schema).flatMap(({ path }) => (path.length === 1 ? path : []));
}
