import type { Json } from "@/lib/domain/json";
import type { Effect } from "@/lib/domain/tool";
import { isObject, stringifyJson } from "./json";

/** What a client takes from an MCP result; an error in it is thrown. Any other value is left as it is. */
export function unwrapMcp(result: Json): Json {
  if (!isObject(result) || !Array.isArray(result.content)) return result;
  const texts = result.content.map((item) => isObject(item) && item.type === "text" && item.text);
  const text =
    texts.length > 0 && texts.every((item) => typeof item === "string")
      ? texts.join("\n")
      : undefined;
  if (result.isError) {
    const { structuredContent, content } = result;
    throw new Error(
      text || stringifyJson(content.length > 0 ? content : (structuredContent ?? "It failed.")),
    );
  }
  const isMcp = Object.keys(result).every((key) =>
    /^(content|structuredContent|isError|_meta)$/.test(key),
  );
  return isMcp ? (result.structuredContent ?? text ?? result) : result;
}

/** From MCP's hints. A tool that gives none keeps the default of whatever runs it. */
export function effectOfHints(hints: unknown): Effect | undefined {
  if (!isObject(hints)) return undefined;
  if (hints.readOnlyHint === true) return "read";
  if (hints.idempotentHint === true) return "idempotent";
  return hints.readOnlyHint === false || hints.destructiveHint === true ? "write" : undefined;
}
