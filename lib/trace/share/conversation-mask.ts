import type { RunEvent } from "@/lib/domain/event";
import { findSecrets } from "@/lib/domain/secrets/find-secrets";
import { isSecretValue, kindOfName, SCHEME } from "@/lib/domain/secrets/names";
import { type Mask, mapText, maskKeys } from "./mask";

/** Each one is searched for in all of the text, so their number is bounded. */
const MAX_LEARNED = 50;
/** A shorter value, or a number, would match other text by chance. */
const DISTINCTIVE = /^(?![\d.]*$).{6,200}$/;

export type ConversationMask = {
  mask: Mask;
  /** From now on, what these calls hold under a secret's name is hidden wherever it is repeated. */
  learn: (events: RunEvent[]) => void;
};

/** As `maskKeys`, for a conversation: a question or a reply may give a password without its name. */
export function conversationMask(secrets: string[]): ConversationMask {
  const learned = new Set<string>();
  let current = maskKeys(secrets);

  function note(name: string, text: string): void {
    if (learned.size >= MAX_LEARNED || kindOfName(name) !== "secret") return;
    const value = text.replace(SCHEME, "");
    if (DISTINCTIVE.test(value) && isSecretValue("secret", value)) learned.add(value);
  }

  function search(text: string, field: string): string {
    note(field, text);
    for (const { name, start, end } of findSecrets(text)) note(name, text.slice(start, end));
    return text;
  }

  return {
    mask: (text, kind) => current(text, kind),
    learn(events) {
      const { size } = learned;
      for (const event of events) {
        if (event.type === "call-start") mapText(event.arguments, search);
        if (event.type === "call-end") mapText(event.result, search);
      }
      if (learned.size > size) current = maskKeys([...secrets, ...learned]);
    },
  };
}
