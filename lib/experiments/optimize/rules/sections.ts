import type { Edit } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";

/**
 * What rules add to a text goes on lines of its own, under one of these headings, so that a later
 * round or optimization replaces it and does not add it again.
 */
const HEADINGS = {
  questions: "Use it for requests like:",
  calls: "Example calls:",
  guide: "Which tool to call:",
  policy: "When to call a tool:",
  hint: "Note:",
};
type Section = keyof typeof HEADINGS;

function splitAt(text: string, headings: string[]): Record<"rest" | "sections", string[]> {
  const lines = { rest: [] as string[], sections: [] as string[] };
  let isInside = false;
  for (const line of text.split("\n")) {
    isInside = headings.includes(line) || (isInside && line.startsWith("- "));
    lines[isInside ? "sections" : "rest"].push(line);
  }
  return lines;
}

export function withSection(text: string, section: Section, items: string[]): string {
  if (items.length === 0) return text;
  const rest = splitAt(text, [HEADINGS[section]]).rest.join("\n").trimEnd();
  const list = items.map((item) => `- ${item.replace(/\s+/g, " ").trim()}`);
  return [rest, HEADINGS[section], ...list].filter(Boolean).join("\n");
}

/** The text without what rules have added. */
export function ownText(text: string): string {
  return splitAt(text, Object.values(HEADINGS)).rest.join("\n");
}

export function withOwnText(text: string, own: string): string {
  return [own, ...splitAt(text, Object.values(HEADINGS)).sections].join("\n");
}

export function describeTool({ id, description }: ToolSpec, text: string): Edit[] {
  return text === description ? [] : [{ kind: "describe", toolId: id, was: description, text }];
}

export function describeSystem(was: string, text: string): Edit[] {
  return text === was ? [] : [{ kind: "system", was, text }];
}
