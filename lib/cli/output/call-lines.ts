import { trackCalls } from "@/lib/domain/call-tracker";
import type { RunEvent } from "@/lib/domain/event";
import { summarize } from "@/lib/trace/summary";

const MOST_CALLS = 8;

/** A run in a few lines: its calls as the model wrote them, whether or not a tool ran, and its answer. */
export function callLines(events: RunEvent[]): string[] {
  const tracked = trackCalls(events).calls;
  const calls = events
    .flatMap((event) => (event.type === "step-end" && !event.error ? event.parts : []))
    .filter((part) => part.type === "call");
  const lines = calls.slice(0, MOST_CALLS).map(({ id, name, arguments: written }) => {
    const outcome = tracked.get(id)?.end?.outcome ?? "ok";
    return `${name} ${written}${outcome === "ok" ? "" : ` → ${outcome}`}`;
  });
  if (calls.length > MOST_CALLS) lines.push(`… and ${calls.length - MOST_CALLS} more`);
  const { answer } = summarize(events);
  return [...(calls.length > 0 ? lines : ["no call"]), ...(answer ? [`said: ${answer}`] : [])];
}

/** The lines of one turn as they are, or those of several under their numbers. */
export function numberedByTurn(turns: string[][]): string[] {
  if (turns.length === 1) return turns.flat();
  return turns.flatMap((lines, at) => lines.map((line) => `turn ${at + 1}: ${line}`));
}

export function conversationLines(turns: { events: RunEvent[] }[]): string[] {
  return numberedByTurn(turns.map(({ events }) => callLines(events)));
}
