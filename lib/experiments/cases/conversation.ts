import type { Case } from "@/lib/domain/case";
import type { Json } from "@/lib/domain/json";
import { Message } from "@/lib/domain/message";
import { readTextMessage } from "@/lib/trace/transcripts/read-messages";
import { InputError } from "@/lib/utils/errors";

/** Reads plain chat messages, or our own. Without a prompt, the last message is the prompt. */
export function conversationOf(
  messages: Json[],
  prompt?: string,
): Pick<Case, "prompt" | "history" | "system"> {
  const system: string[] = [];
  const history = messages.flatMap((message, index): Message[] => {
    const own = Message.safeParse(message);
    if (own.success) return [own.data];
    const { speaker, text } = readTextMessage(message) ?? {};
    if (text === undefined) {
      throw new InputError(
        `Message ${index + 1} needs a "role" (system, user or assistant) and text as its "content". For a conversation with calls, make the case from a run.`,
      );
    }
    if (speaker === "user") return [{ role: "user", text }];
    if (speaker === "text") return [{ role: "assistant", parts: [{ type: "text", text }] }];
    system.push(text);
    return [];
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
