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
