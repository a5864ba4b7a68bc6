import type { Case } from "@/lib/domain/case";
import type { ToolSpec } from "@/lib/domain/tool";
import { mockValue } from "@/lib/schema/mock-value";
import { asText, isObject, listAt } from "@/lib/utils/json";
import { seededRandom } from "@/lib/utils/random";

const MOST_TOOLS = 8;
const LONGEST_REQUEST = 200;
const NEEDS_NO_TOOL = ["Thanks, that is all for today.", "Hello! How are you?"];

function requestFor({ id, name, description, inputSchema }: ToolSpec): string {
  const [sentence = ""] = description.trim().split(/(?<=[.!?])\s+(?=\p{Lu})|\n\s*\n/u);
  const task = (sentence || name.replace(/[_-]+/g, " ")).replace(/\s+/g, " ").replace(/\.$/, "");
  const values = mockValue(inputSchema, seededRandom(1, id));
  const required = listAt(inputSchema, "required");
  const details = Object.entries(isObject(values) ? values : {})
    .filter(([key]) => required.includes(key))
    .map(([key, value]) => `${key.replaceAll("_", " ")}: ${asText(value)}`);
  return `${task.slice(0, LONGEST_REQUEST)}${details.length > 0 ? ` (${details.join(", ")})` : ""}`;
}

/** A case for each of the first tools, and two in which no tool should be called. They are easy to pass. */
export function starterCases(tools: ToolSpec[]): Pick<Case, "prompt" | "expect">[] {
  return [
    ...tools
      .slice(0, MOST_TOOLS)
      .map((tool) => ({ prompt: requestFor(tool), expect: [{ tool: tool.id }] })),
    ...NEEDS_NO_TOOL.map((prompt) => ({ prompt, expect: [] })),
  ];
}
