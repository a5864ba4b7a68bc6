import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { McpToolListing } from "@/lib/domain/network-access";
import { ToolDefinition } from "@/lib/domain/tool";
import { isObject, stringifyJson, textAt } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import type { McpConnection } from "./connect";
import { headerAnnotationError } from "./header-annotations";

const plain = (key: string): string => key.replaceAll("_", "").toLowerCase();
/** MCP has no `input_examples` or `defer_loading`, but servers add them for hosts that pass them on. */
const FIELDS = [...Object.keys(ToolDefinition.shape), "annotations"].map(plain);

/** Only these fields, so that a server cannot declare settings for its own tools. */
function known(tool: Json): Json {
  if (!isObject(tool)) return tool;
  return Object.fromEntries(Object.entries(tool).filter(([key]) => FIELDS.includes(plain(key))));
}

/** Fetches every page of a server's tools. They are validated later, when the list is compiled. */
export async function listTools({
  listPage,
  copiesHeaders,
  instructions,
}: Pick<McpConnection, "listPage" | "copiesHeaders" | "instructions">): Promise<McpToolListing> {
  const tools = new Map<string, Json>();
  const cursors = new Set<string>();
  const warnings: string[] = [];
  // An empty string is a valid cursor.
  for (let cursor: string | undefined; ; ) {
    const page = await listPage(cursor);
    for (const tool of page.tools.map(known)) tools.set(stringifyJson(tool), tool);
    cursor = page.nextCursor;
    if (cursor === undefined) break;
    if (cursors.has(cursor)) {
      warnings.push("The server gave the same page cursor twice, so its list may be incomplete.");
      break;
    }
    if (Math.max(tools.size, cursors.add(cursor).size) > LIMITS.tools) {
      warnings.push(`The list was cut at the limit of ${plural(LIMITS.tools, "tool")}.`);
      break;
    }
  }
  for (const [key, tool] of tools) {
    if (!copiesHeaders || !isObject(tool)) continue;
    const fault = headerAnnotationError(tool.inputSchema);
    if (!fault) continue;
    warnings.push(`\`${textAt(tool, "name")}\` is left out: ${fault}.`);
    tools.delete(key);
  }
  if (tools.size === 0) return { text: "", warnings: [...warnings, "The server offers no tools."] };
  return {
    text: `${stringifyJson({ tools: [...tools.values()] }, 2)}\n`,
    warnings,
    ...(instructions && { instructions }),
  };
}
