import type { Json, JsonObject } from "@/lib/domain/json";
import type { Effect } from "@/lib/domain/tool";
import { canonicalJson, fromText, isObject, stringifyJson } from "./json";

type McpResult = JsonObject & { content: Json[] };

const RESULT_KEY = /^(content|structuredContent|isError|_meta)$/;

function hasContent(value: Json): value is McpResult {
  return isObject(value) && Array.isArray(value.content);
}

const hasOnlyResultKeys = (result: McpResult): boolean =>
  Object.keys(result).every((key) => RESULT_KEY.test(key));

/** The parts as one text, if all of them are text. */
function textOf(parts: Json[]): string | undefined {
  const texts = parts.map((part) => isObject(part) && part.type === "text" && part.text);
  const isText = texts.length > 0 && texts.every((text) => typeof text === "string");
  return isText ? texts.join("\n") : undefined;
}

/**
 * The parts that say something which the structured content does not. Servers repeat it as text for
 * older clients: all of it, or the one value that it wraps, or each item of that.
 */
function partsBeside(structured: Json, content: Json[]): Json[] {
  const fields = isObject(structured) ? Object.values(structured) : [];
  const wrapped = fields.length === 1 ? [...fields, ...fields.flat()] : [];
  const copies = new Set([structured, ...wrapped].map(canonicalJson));
  return content.filter((part) => {
    const text = textOf([part]);
    const readings = text === undefined ? [part] : [fromText(text), text];
    return text !== "" && !readings.some((value) => copies.has(canonicalJson(value)));
  });
}

/** The content of an MCP result, without duplicates. An error result is thrown. Any other value is left as it is. */
export function unwrapMcp(result: Json): Json {
  if (!hasContent(result)) return result;
  const { structuredContent = null, content } = result;
  if (result.isError) {
    const said = textOf(content) ?? (content.length > 0 ? stringifyJson(content) : "");
    const isRepeated =
      said !== "" && partsBeside(structuredContent, content).length < content.length;
    const details =
      structuredContent === null || isRepeated ? "" : stringifyJson(structuredContent);
    throw new Error([said, details].filter(Boolean).join("\n") || "It failed.");
  }
  if (!hasOnlyResultKeys(result)) return result;
  if (structuredContent === null) return textOf(content) ?? result;
  const others = partsBeside(structuredContent, content);
  return others.length > 0 ? { content: others, structuredContent } : structuredContent;
}

/** The part of a result that a tool's output schema describes, and that other tools read. */
export function structuredPart(result: Json): Json {
  const isMcp = hasContent(result) && hasOnlyResultKeys(result);
  return (isMcp ? result.structuredContent : undefined) ?? result;
}

/** From MCP's hints. A tool that gives none keeps the default of whatever runs it. */
export function effectOfHints(hints: unknown): Effect | undefined {
  if (!isObject(hints)) return undefined;
  if (hints.readOnlyHint === true) return "read";
  if (hints.idempotentHint === true) return "idempotent";
  return hints.readOnlyHint === false || hints.destructiveHint === true ? "write" : undefined;
}
