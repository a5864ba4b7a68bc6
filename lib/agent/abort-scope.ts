import { setMaxListeners } from "node:events";
import { type Clock, createDeadline, type Deadline } from "./clock";
import type { CallFailure } from "./ending";

/** An AbortController with a deadline. When it is aborted, each call inside ends with the given failure. */
export type AbortScope = {
  signal: AbortSignal;
  failure: () => CallFailure | undefined;
  abort: (failure: CallFailure) => void;
  /** Settles as the work does, or with the failure at once, even if the work ignores the signal. */
  race: <Value>(work: Promise<Value>) => Promise<Value | CallFailure>;
  /** Sets its one deadline. Returns the function that cancels it. */
  limit: (clock: Clock, ms: number, onExpiry: () => void) => () => void;
  /** As `race`, for waiting on a person: this scope's deadline and those of its parents are paused meanwhile. */
  raceWithoutDeadline: <Value>(work: Promise<Value>) => Promise<Value | CallFailure>;
};

/** A scope ends with its parent, so a nested call inherits every deadline above it. */
export function createAbortScope(parent?: AbortScope): AbortScope {
  const controller = new AbortController();
  const { signal } = controller;
  setMaxListeners(0, signal);
  let failure: CallFailure | undefined;
  const aborted = new Promise<CallFailure>((resolve) => {
    signal.addEventListener("abort", () => failure && resolve(failure));
  });

  function abort(reason: CallFailure): void {
    if (failure) return;
    failure = reason;
    parent?.signal.removeEventListener("abort", inherit);
    controller.abort(reason.message);
  }
  function inherit(): void {
    const reason = parent?.failure();
    if (reason) abort(reason);
  }
  parent?.signal.addEventListener("abort", inherit);
  inherit();

  let deadline: Deadline | undefined;
  const race: AbortScope["race"] = (work) => Promise.race([aborted, work]);
  return {
    signal,
    abort,
    failure: () => failure,
    race,
    limit(clock, ms, onExpiry) {
      deadline = createDeadline(clock, ms, onExpiry);
      return deadline.cancel;
    },
    raceWithoutDeadline(work) {
      const resume = deadline?.pause();
      return (parent?.raceWithoutDeadline(race(work)) ?? race(work)).finally(resume);
    },
  };
}
