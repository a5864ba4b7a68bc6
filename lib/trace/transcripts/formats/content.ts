import type { Json } from "@/lib/domain/json";
import { parseJson, textAt } from "@/lib/utils/json";

const TEXT_TYPES = ["text", "input_text", "output_text", "summary_text"];

/** A list of nothing but text blocks is that text. Any other value stays as it is. */
export function unwrapText(content: Json | undefined): Json {
  const isText =
    Array.isArray(content) &&
    content.length > 0 &&
    content.every((block) => TEXT_TYPES.includes(textAt(block, "type")));
  return isText ? content.map((block) => textAt(block, "text")).join("\n") : (content ?? null);
}

/** Logs and spans often hold a structure as JSON text. Any other value stays as it is. */
export function parseIfJson(value: Json | undefined): Json | undefined {
  return typeof value === "string" && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value;
}
