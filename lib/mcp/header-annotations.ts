import type { Json } from "@/lib/domain/json";
import { isObject, stringifyJson } from "@/lib/utils/json";

const MARK = "x-mcp-header";
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES: unknown[] = ["string", "integer", "boolean"];
/** Keywords that contain data, and keywords that contain schemas by name. */
const VALUES = ["default", "const", "enum", "examples"];
const NAMED = ["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];

/** Returns the reason if a schema uses `x-mcp-header` in an invalid way. */
export function headerAnnotationError(root: Json | undefined): string | undefined {
  const names = new Set<string>();
  const queue = [{ schema: root, isDirect: true }];
  for (const { schema, isDirect } of queue) {
    if (!isObject(schema)) continue;
    const name = schema[MARK];
    if (name !== undefined) {
      const mark = `its \`${MARK}\` ${stringifyJson(name)}`;
      if (typeof name !== "string" || !HEADER_NAME.test(name))
        return `${mark} is not a header name`;
      if (!isDirect || schema === root)
        return `${mark} is not reached through \`properties\` alone`;
      if (!TYPES.includes(schema.type)) return `${mark} is not on a string, integer or boolean`;
      if (names.has(name.toLowerCase())) return `${mark} is used twice`;
      names.add(name.toLowerCase());
    }
    for (const [key, value] of Object.entries(schema)) {
      if (VALUES.includes(key)) continue;
      const inner = NAMED.includes(key) && isObject(value) ? Object.values(value) : [value].flat();
      for (const each of inner)
        queue.push({ schema: each, isDirect: isDirect && key === "properties" });
    }
  }
  return undefined;
}
