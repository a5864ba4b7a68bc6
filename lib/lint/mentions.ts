import type { ToolSpec } from "@/lib/domain/tool";

/** Whether one of the tools names another in its description, as in "For a list, use `list_users`". */
export function crossReferenced(tools: ToolSpec[]): boolean {
  const names = new Set(tools.map(({ name }) => name));
  return tools.some((tool) =>
    namesIn(tool.description).some((name) => name !== tool.name && names.has(name)),
  );
}

/** Words that are written as code, not as English: `get_user`, `getUser`, or anything quoted. */
function namesIn(text: string): string[] {
  return [...text.matchAll(/(['"`]?)(\w+(?:[.-]\w+)*)/g)]
    .filter(([, quote, word = ""]) => quote || /[_.-]|[a-z][A-Z]/.test(word))
    .map(([, , word = ""]) => word);
}

/** Whether the text has this name as a whole word. */
export function hasName(text: string, name: string): boolean {
  if (!name) return false;
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (!/\w/.test(`${text[at - 1] ?? ""}${text[at + name.length] ?? ""}`)) return true;
  }
  return false;
}

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])\s+|\n/);
}
