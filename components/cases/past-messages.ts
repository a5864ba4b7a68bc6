// Changes to a case's history. Each keeps every call together with its result.

import { readObject } from "@/components/code/read-object";
import type { Json } from "@/lib/domain/json";
import type { CallPart, Message } from "@/lib/domain/message";

export const EMPTY_TURN: Message[] = [
  { role: "user", text: "" },
  { role: "assistant", parts: [{ type: "text", text: "" }] },
];

/** A call as the form shows it. */
export type PastCall = Pick<CallPart, "name" | "arguments"> & { content: Json; isError: boolean };

function endOfTurn(history: Message[], start: number): number {
  const next = history.findIndex(({ role }, at) => at > start && role === "user");
  return next < 0 ? history.length : next;
}

export function withoutTurn(history: Message[], start: number): Message[] {
  return history.toSpliced(start, endOfTurn(history, start) - start);
}

/** The call goes after the turn's others, and before its reply. */
export function withCallAdded(history: Message[], start: number, name: string): Message[] {
  const end = endOfTurn(history, start);
  const callId = `call_${Date.now().toString(36)}${history.length}`;
  return history.toSpliced(
    history[end - 1]?.role === "assistant" ? end - 1 : end,
    0,
    { role: "assistant", parts: [{ type: "call", id: callId, name, arguments: "{}" }] },
    { role: "tool", results: [{ callId, name, isError: false, content: "" }] },
  );
}

/** Without `call`, it is removed. What a provider signed or renamed holds only while the call is the same. */
export function withCallChanged(history: Message[], callId: string, call?: PastCall): Message[] {
  return history.flatMap((message): Message | [] => {
    if (message.role === "user") return message;
    if (message.role === "tool") {
      const results = message.results.flatMap((result) => {
        if (result.callId !== callId) return result;
        return call
          ? { callId, name: call.name, isError: call.isError, content: call.content }
          : [];
      });
      return results.length > 0 ? { ...message, results } : [];
    }
    const parts = message.parts.flatMap((part) => {
      if (part.type !== "call" || part.id !== callId) return part;
      if (!call) return [];
      const isSame = call.name === part.name && call.arguments === part.arguments;
      return isSame
        ? part
        : { type: part.type, id: callId, name: call.name, arguments: call.arguments };
    });
    return parts.some(({ type }) => type !== "reasoning") ? { ...message, parts } : [];
  });
}

/** Arguments that are not JSON belong only to a call that failed, as a model's own would have. */
export function historyProblem(history: Message[]): string | undefined {
  const results = history.flatMap((message) => (message.role === "tool" ? message.results : []));
  const failed = new Set(results.filter(({ isError }) => isError).map(({ callId }) => callId));
  for (const part of history.flatMap((each) => (each.role === "assistant" ? each.parts : []))) {
    if (part.type !== "call" || failed.has(part.id)) continue;
    const read = readObject(part.arguments.trim() || "{}");
    if (!read.ok) return `In the earlier call to \`${part.name}\`: ${read.error}`;
  }
  return undefined;
}
