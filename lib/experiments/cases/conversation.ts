import type { Case } from "@/lib/domain/case";
import type { Json } from "@/lib/domain/json";
import { Message } from "@/lib/domain/message";
import { historyOf } from "@/lib/trace/history";
import { readMessages, readTextMessage } from "@/lib/trace/transcripts/read-messages";
import { transcriptEvents } from "@/lib/trace/transcripts/transcript-events";
import { InputError } from "@/lib/utils/errors";

type Conversation = { messages: Message[]; system: string[] };

/** Keeps each message as it is. Gives nothing unless all of them are plain text or in our own form. */
function readSimpleMessages(given: Json[]): Conversation | undefined {
  const { messages, system }: Conversation = { messages: [], system: [] };
  for (const message of given) {
    const own = Message.safeParse(message).data;
    const { speaker, text = "" } = readTextMessage(message) ?? {};
    if (own) messages.push(own);
    else if (speaker === "system") system.push(text);
    else if (speaker === "user") messages.push({ role: "user", text });
    else if (speaker) messages.push({ role: "assistant", parts: [{ type: "text", text }] });
    else return undefined;
  }
  return { messages, system };
}

/** Reads them as a transcript, and refuses what a provider would refuse or a trial would lose. */
function readProviderMessages(given: Json[]): Conversation {
  const { pieces } = readMessages(given);
  const format = { label: "A case", provider: "builtin" } as const;
  const events = transcriptEvents({ format, pieces }, new Map()).flatMap((turn) => turn.events);
  for (const event of events) {
    if (event.type === "call-end" && event.error?.code === "no-result")
      throw new InputError(`In "messages", the call "${event.callId}" has no result.`);
    if (event.type === "notice" && event.kind === "result-without-call")
      throw new InputError(`In "messages", this result belongs to no call: ${event.message}`);
  }
  const unread = pieces.find((piece) => piece.type === "unread");
  if (unread) throw new InputError(`A case cannot hold ${unread.what}. Remove it from "messages".`);
  return {
    messages: historyOf(events),
    system: pieces.flatMap((piece) => (piece.type === "system" ? piece.text : [])),
  };
}

function readConversation(given: Json[]): Conversation {
  return readSimpleMessages(given) ?? readProviderMessages(given);
}

/** The position of the question, if the model is next to speak: after the user, or after a result. */
function questionIndex(messages: Message[]): number {
  if (messages.at(-1)?.role === "assistant") return -1;
  return messages.findLastIndex(({ role }) => role === "user");
}

/**
 * Reads messages in any provider's form, or in our own. Without a prompt, the user's last message
 * is the prompt, and calls and results may follow it.
 */
export function conversationOf(
  given: Json[],
  prompt?: string,
  givenAfter: Json[] = [],
): Pick<Case, "prompt" | "history" | "afterPrompt" | "system"> {
  const { messages, system } = readConversation(given);
  if (prompt !== undefined) messages.push({ role: "user", text: prompt });
  const at = questionIndex(messages);
  const asked = messages[at];
  if (asked?.role !== "user" || !asked.text.trim()) {
    throw new InputError(
      `The case has no question. Give a "prompt", or "messages" that end with the user's or with a tool's result.`,
    );
  }
  const history = messages.slice(0, at);
  const afterPrompt = [...messages.slice(at + 1), ...readConversation(givenAfter).messages];
  if (afterPrompt.at(-1)?.role === "assistant")
    throw new InputError(`"afterPrompt" must end with a tool's result.`);
  return {
    prompt: asked.text,
    ...(history.length > 0 && { history }),
    ...(afterPrompt.length > 0 && { afterPrompt }),
    ...(system.length > 0 && { system: system.join("\n\n") }),
  };
}
