import type { JsonObject } from "@/lib/domain/json";
import type { Message } from "@/lib/domain/message";
import type { ToolChoice } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import { createMatcher } from "@/lib/models/matcher/matcher";

export function specOf(
  name: string,
  description = "",
  inputSchema: JsonObject = { type: "object" },
): ToolSpec {
  return {
    id: name,
    name,
    description,
    inputSchema,
    place: { sourceId: "test" },
    implementation: "none",
  };
}

/** One step of the matcher, on a question or on a whole conversation. */
export async function askMatcher(
  tools: ToolSpec[],
  said: string | Message[],
  options: { toolChoice?: ToolChoice; parallelToolCalls?: boolean } = {},
) {
  const { parts } = await createMatcher(options).step({
    system: "",
    messages: typeof said === "string" ? [{ role: "user", text: said }] : said,
    tools,
    toolChoice: options.toolChoice ?? "auto",
    signal: new AbortController().signal,
    onRequest: () => {},
    onDelta: () => {},
  });
  return {
    parts,
    calls: parts.flatMap((part): [string, JsonObject][] =>
      part.type === "call" ? [[part.name, JSON.parse(part.arguments)]] : [],
    ),
    text: parts.map((part) => (part.type === "text" ? part.text : "")).join(""),
  };
}
