import type { Json, JsonObject } from "@/lib/domain/json";
import type { CallResult } from "@/lib/domain/message";
import type { ToolChoice } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import { keywordsOf, stemOf, stemsOf, wordsOf } from "@/lib/similarity/words";
import { asText, isObject } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import type { PlannedCall } from "./plan-calls";
import type { PlanProgress } from "./progress";
import { argumentsOf, failureField, issuesOf } from "./read-turn";

const MAX_ITEMS = 8;
const MAX_FIELDS = 12;
const MAX_TEXT_LENGTH = 600;
const MAX_VALUE_LENGTH = 160;

/** The results as Markdown, with the fields that the question names put first. */
export function answerFrom(finished: PlanProgress["finished"], question: string): string {
  const asked = new Set(keywordsOf(question).map(stemOf));
  return finished
    .map(({ call, result, planned }) => {
      const given = Object.values(argumentsOf(call)).map((value) => shorten(asText(value), 40));
      const label = `${code(call.name)}${given.length > 0 ? ` (${escaped(given.join(", "))})` : ""}`;
      if (!result.isError) return `From ${label}:${describe(result.content, asked)}`;
      return `${label} **failed**: ${withCodeWords(escaped(shorten(causeOf(result), MAX_TEXT_LENGTH)))}${missingValuesHint(planned)}`;
    })
    .join("\n\n");
}

function causeOf(result: CallResult): string {
  const issues = issuesOf(result).map(({ message }) => asText(message ?? ""));
  return issues.join(" ") || asText(failureField(result, "message") ?? result.content);
}

function missingValuesHint(planned: PlannedCall | undefined): string {
  if (!planned || planned.missing.length === 0) return "";
  const hint = `\n\nYour question gives no value for ${planned.missing.map(code).join(" or ")}, so this may be the wrong tool.`;
  if (!planned.runnerUp) return hint;
  return `${hint} The next best match was ${code(planned.runnerUp)}. If that is the right one, make its description say so.`;
}

export function declineText(tools: ToolSpec[], toolChoice: ToolChoice): string {
  const reason =
    tools.length === 0
      ? "There are no tools to call."
      : toolChoice === "none"
        ? "Tool calls are switched off."
        : "No tool's name or description fits that, so I called none.";
  return `${reason} I am a keyword matcher, not an LLM, and can answer only from a tool's result.`;
}

function describe(content: Json, asked: Set<string>): string {
  if (isEmpty(content)) return " nothing came back.";
  if (Array.isArray(content))
    return ` ${plural(content.length, "result")}.\n\n${bullets(content, MAX_ITEMS, inline)}`;
  if (!isObject(content)) return ` ${escaped(shorten(asText(content), MAX_TEXT_LENGTH))}`;
  const isAsked = ([key]: [string, Json]): boolean => stemsOf(key).some((stem) => asked.has(stem));
  const fields = Object.entries(content).sort((a, b) => Number(isAsked(b)) - Number(isAsked(a)));
  return `\n\n${bullets(fields, MAX_FIELDS, (field) => {
    const [key, value] = field;
    const label = labelOf(key).replace(/^./, (first) => first.toUpperCase());
    if (Array.isArray(value) && value.some(isObject)) {
      return `${label}:\n${bullets(value, MAX_ITEMS, inline).replace(/^/gm, "  ")}`;
    }
    return isAsked(field) ? `**${label}: ${inline(value)}**` : `${label}: ${inline(value)}`;
  })}`;
}

function bullets<Item>(items: Item[], most: number, write: (item: Item) => string): string {
  const lines = items.slice(0, most).map(write);
  if (items.length > most) lines.push(`and ${items.length - most} more`);
  return lines.map((line) => `- ${line}`).join("\n");
}

function inline(value: Json): string {
  if (isEmpty(value)) return "none";
  if (isObject(value)) return record(value);
  return brief(value);
}

function record(fields: JsonObject): string {
  return Object.entries(fields)
    .slice(0, MAX_FIELDS)
    .map(([key, value]) =>
      /^(?:id|name|title)$/.test(key) ? brief(value) : `${labelOf(key)}: ${brief(value)}`,
    )
    .join(" · ");
}

function brief(value: Json): string {
  const text = Array.isArray(value)
    ? value.slice(0, MAX_VALUE_LENGTH).map(asText).join(", ")
    : asText(value);
  return escaped(shorten(text, MAX_VALUE_LENGTH));
}

function isEmpty(value: Json): boolean {
  return (
    value === null || value === "" || (typeof value === "object" && Object.keys(value).length === 0)
  );
}

function labelOf(key: string): string {
  return wordsOf(key).join(" ") || escaped(key);
}

function shorten(text: string, most: number): string {
  const line = text.slice(0, most).replace(/\s+/g, " ").trim();
  return text.length > most ? `${line}…` : line;
}

/** A result is data: nothing in it may become a link, an image or a heading. */
function escaped(text: string): string {
  return text.replace(
    /[\\`*[\]<~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^[#>+-](?=[\s#])/gu,
    "\\$&",
  );
}

/** An error message names its field in backticks. A single word is safe to show as code. */
function withCodeWords(text: string): string {
  return text.replace(/\\`([\w.]+)\\`/g, "`$1`");
}

function code(name: string): string {
  return `\`${name.replace(/[`\n]/g, " ")}\``;
}
