import { cancel, waitFor } from "../host";
import { missingFeature, partial, raise } from "../missing";
import { console } from "./console";

type Callback = (...values: unknown[]) => void;
const MAX_DELAY_MS = 2 ** 31 - 1;

/** An object as in Node, because handlers call `unref` on it. */
class Timer {
  ticket = 0;
  ref = (): this => this;
  unref = (): this => this;
  [Symbol.toPrimitive] = (): never => raise(missingFeature("a timer as a number"));
}
partial("Timeout", Timer.prototype);

function schedule(run: () => void, delay: unknown, repeats: boolean, timer = new Timer()): Timer {
  const ms = Math.min(Math.max(Number(delay) || 0, 0), MAX_DELAY_MS);
  timer.ticket = waitFor({ name: "timer", ms }, () => {
    if (repeats) schedule(run, ms, repeats, timer);
    try {
      run();
    } catch (error) {
      console.error("Uncaught in a timer:", error);
    }
  });
  return timer;
}

function clear(timer: unknown): void {
  if (timer instanceof Timer) cancel(timer.ticket);
}

export const timers = {
  setTimeout: (run: Callback, ms?: number, ...values: unknown[]): Timer =>
    schedule(() => run(...values), ms, false),
  setInterval: (run: Callback, ms?: number, ...values: unknown[]): Timer =>
    schedule(() => run(...values), ms, true),
  setImmediate: (run: Callback, ...values: unknown[]): Timer =>
    schedule(() => run(...values), 0, false),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
  queueMicrotask: (run: () => void): void => void Promise.resolve().then(run),
};
