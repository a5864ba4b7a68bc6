import type { Json } from "@/lib/domain/json";
import type { AssistantPart, Message } from "@/lib/domain/message";
import type { ToolSpec } from "@/lib/domain/tool";
import { parseJson } from "@/lib/utils/json";

/** Providers' own state, such as signatures, stays out. */
export function genAiParts(parts: AssistantPart[]): Json[] {
  return parts.map((part): Json => {
    if (part.type !== "call") return { type: part.type, content: part.text };
    const written = part.restored ?? parseJson(part.arguments) ?? part.arguments;
    return { type: "tool_call", id: part.id, name: part.name, arguments: written };
  });
}

/** A message as OpenTelemetry's GenAI conventions have it. */
export function genAiMessage(message: Message): Json {
  const { role } = message;
  if (role === "user") return { role, parts: [{ type: "text", content: message.text }] };
  if (role === "assistant") return { role, parts: genAiParts(message.parts) };
  const parts = message.results.map(({ callId, content }) => ({
    type: "tool_call_response",
    id: callId,
    response: content,
  }));
  return { role, parts };
}

export function genAiTool({ name, description, inputSchema }: ToolSpec): Json {
  return { type: "function", name, description, parameters: inputSchema };
}
