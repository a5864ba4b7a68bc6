import { AsyncLocalStorage } from "node:async_hooks";
import type { FromProcess } from "../protocol";

/** The call that the running code belongs to. */
export type RunningCall = { id: number; lines: number; fail: (error: unknown) => void };

/** What the running code does: load, or answer a call. It follows that code through its waits. */
export const activity = new AsyncLocalStorage<RunningCall | "loading">();

/** The calls that have started and have not ended, by the id of their request. */
export const running = new Map<number, AbortController>();

export function currentCall(): RunningCall | undefined {
  const now = activity.getStore();
  return now === "loading" ? undefined : now;
}

const write = process.send?.bind(process);
// A program that finds `process.send` may take Whetstone for its process manager.
process.send = undefined;

export function send(message: FromProcess): void {
  write?.(message, () => {});
}
