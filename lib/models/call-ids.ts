import { createHash } from "node:crypto";
import type { Message } from "@/lib/domain/message";

/** Nine letters and digits: the one shape of id that every provider accepts. */
export function portableId(seed: string): string {
  return createHash("sha256").update(seed).digest("base64url").replace(/[-_]/g, "").slice(0, 9);
}

/** Keeps the id that a new call came with, unless it is empty or already used in the conversation. */
export function createCallIdGenerator(messages: Message[]): (wanted: string) => string {
  const taken = new Set<string>();
  for (const message of messages) {
    if (message.role === "tool") for (const { callId } of message.results) taken.add(callId);
  }
  return (wanted) => {
    let id = wanted;
    while (!id || taken.has(id)) id = portableId(`${taken.size} ${id}`);
    taken.add(id);
    return id;
  };
}
