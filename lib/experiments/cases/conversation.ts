import type { Case } from "@/lib/domain/case";
import type { Json } from "@/lib/domain/json";
import { Message } from "@/lib/domain/message";
import { InputError } from "@/lib/utils/errors";
import { isObject } from "@/lib/utils/json";

/** Takes chat messages of `role` and `content`, or our own. Without a prompt, the last message is it. */
export function conversationOf(
  messages: Json[],
  prompt?: string,
): Pick<Case, "prompt" | "history" | "system"> {
  const system: string[] = [];
  const history = messages.flatMap((message, index): Message[] => {
    const own = Message.safeParse(message);
    if (own.success) return [own.data];
    const {
      role,
      content: text,
      tool_calls,
    } = isObject(message) ? message : ({} as Record<string, Json>);
    if (typeof text === "string" && !tool_calls) {
      if (role === "user") return [{ role, text }];
      if (role === "assistant") return [{ role, parts: [{ type: "text", text }] }];
      if (role === "system" || role === "developer") {
        system.push(text);
        return [];
      }
    }
    throw new InputError(
      `Message ${index + 1} needs a "role" (system, user or assistant) and text as its "content". For a conversation with calls, make the case from a run.`,
    );
  });
  const last = prompt === undefined ? history.pop() : undefined;
  const asked = last?.role === "user" ? last.text : prompt;
  if (!asked?.trim()) {
    throw new InputError(
      `The case has no question. Give a "prompt", or "messages" that end with the user's.`,
    );
  }
  return {
    prompt: asked,
    ...(history.length > 0 && { history }),
    ...(system.length > 0 && { system: system.join("\n\n") }),
  };
}
