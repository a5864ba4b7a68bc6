import type { Json } from "@/lib/domain/json";
import { isContainer, stringifyJson } from "@/lib/utils/json";

export type PreviewLimits = { characters: number; nodes: number };
export type JsonPreview = { text: string; complete: boolean };

/** Keys, and the fields after a long text, are shown up to this length even when the budget is used up. */
const SHORT_TEXT = 80;

/**
 * A value as indented JSON, with `… 12 more items` wherever the budget ran out.
 * It never walks past that point, so a huge value costs no more than a small one.
 */
export function previewJson(root: Json, budget: PreviewLimits): JsonPreview {
  let { characters, nodes } = budget;
  let complete = true;

  function gap(count: number, what: string): string {
    complete = false;
    return `… ${count.toLocaleString("en")} more ${what}`;
  }

  function quote(text: string): string {
    // One long text leaves room for the fields after it.
    const shown = text.slice(0, Math.max(characters * 0.8, SHORT_TEXT));
    characters -= shown.length;
    const rest = text.length - shown.length;
    return stringifyJson(shown) + (rest > 0 ? gap(rest, "characters") : "");
  }

  function write(value: Json, indent: string): string {
    nodes -= 1;
    if (typeof value === "string") return quote(value);
    if (!isContainer(value)) return stringifyJson(value);
    const inner = `${indent}  `;
    if (Array.isArray(value)) {
      return `[${members(value, "items", indent, (item) => write(item, inner))}]`;
    }
    const field = (key: string): string => `${quote(key)}: ${write(value[key] ?? null, inner)}`;
    return `{${members(Object.keys(value), "fields", indent, field)}}`;
  }

  function members<Member>(
    list: Member[],
    what: string,
    indent: string,
    writeMember: (member: Member) => string,
  ): string {
    if (list.length === 0) return "";
    const lines: string[] = [];
    for (const member of list) {
      if (nodes <= 0 || characters <= 0) {
        lines.push(gap(list.length - lines.length, what));
        break;
      }
      lines.push(writeMember(member));
    }
    return `\n${indent}  ${lines.join(`,\n${indent}  `)}\n${indent}`;
  }

  const text = write(root, "");
  return { text, complete };
}
