// What the shortlist sends besides its best matches. The guard and the exported code both take it from here.
import type { ToolSpec } from "@/lib/domain/tool";
import { SEARCH_TOOL_ID } from "@/lib/domain/tool-ids";

export const SEARCH = {
  atOnce: 5,
  found: "These tools are now in your list. Call one if it fits.",
  none: "No further tool matches. Use one that you have, or search with other words.",
};
/** The latest message may be a short reply, such as "Order 1042", so the one before it is searched too. */
export const FOR_EARLIER_MESSAGE = 3;
export const MAX_QUERY_LENGTH = 4_000;

export function searchToolFor(tools: ToolSpec[]): ToolSpec {
  let name = "search_tools";
  while (tools.some((tool) => tool.name === name)) name = `more_${name}`;
  return {
    id: SEARCH_TOOL_ID,
    name,
    description: `You see only some of the ${tools.length} tools. If none of them fits the request, use this to find others.`,
    inputSchema: {
      type: "object",
      properties: { query: { type: "string", description: "What the tool should do." } },
      required: ["query"],
    },
    place: { sourceId: SEARCH_TOOL_ID },
    implementation: "none",
  };
}
