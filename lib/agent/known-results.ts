import type { Json } from "@/lib/domain/json";
import type { Message } from "@/lib/domain/message";
import type { ToolSpec } from "@/lib/domain/tool";

/** Every successful result of the conversation, oldest first. */
export type KnownResults = { toolId: string; value: Json }[];

export function knownResultsIn(history: Message[], tools: ToolSpec[]): KnownResults {
  return history
    .flatMap((message) => (message.role === "tool" ? message.results : []))
    .flatMap(({ name, isError, content }) => {
      const tool = isError ? undefined : tools.find((candidate) => candidate.name === name);
      return tool ? { toolId: tool.id, value: content } : [];
    });
}
