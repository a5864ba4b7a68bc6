import type { Json, JsonObject } from "@/lib/domain/json";
import { isObject } from "@/lib/utils/json";
import { unwrapMcp } from "@/lib/utils/mcp";

/** A model cannot read base64, and it would fill the context. */
function withoutBytes(item: Json): Json {
  if (!isObject(item)) return item;
  const { data, blob, ...rest } = item;
  const bytes = data ?? blob;
  if (typeof bytes === "string") {
    return { ...rest, omitted: `${Buffer.byteLength(bytes, "base64")} bytes` };
  }
  return item.resource ? { ...item, resource: withoutBytes(item.resource) } : item;
}

/** What a model reads of a server's answer to `tools/call`. An error result is thrown. */
export function resultOfCall({ content, structuredContent, isError }: JsonObject): Json {
  return unwrapMcp({
    content: Array.isArray(content) ? content.map(withoutBytes) : [],
    ...(structuredContent !== undefined && { structuredContent }),
    ...(isError === true && { isError }),
  });
}
