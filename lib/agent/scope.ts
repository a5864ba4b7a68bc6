import { setMaxListeners } from "node:events";
import { type Clock, createDeadline, type Deadline } from "./clock";
import type { Failure } from "./ending";

/** A stretch of work that can be cut short. The failure is the result of each call caught inside. */
export type Scope = {
  signal: AbortSignal;
  failure: () => Failure | undefined;
  abort: (failure: Failure) => void;
  /** Settles as the work does, or with the failure at once, even if the work ignores the signal. */
  race: <Value>(work: Promise<Value>) => Promise<Value | Failure>;
  /** Sets its one deadline. Returns the function that cancels it. */
  limit: (clock: Clock, ms: number, onExpiry: () => void) => () => void;
  /** As `race`, for a wait on a person: its deadline and those above it stand still meanwhile. */
  patiently: <Value>(work: Promise<Value>) => Promise<Value | Failure>;
};

/** A scope ends with its parent, so a nested call inherits every deadline above it. */
export function createScope(parent?: Scope): Scope {
  const controller = new AbortController();
  const { signal } = controller;
  setMaxListeners(0, signal);
  let failure: Failure | undefined;
  const aborted = new Promise<Failure>((resolve) => {
    signal.addEventListener("abort", () => failure && resolve(failure));
  });

  function abort(reason: Failure): void {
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
  const race: Scope["race"] = (work) => Promise.race([aborted, work]);
  return {
    signal,
    abort,
    failure: () => failure,
    race,
    limit(clock, ms, onExpiry) {
      deadline = createDeadline(clock, ms, onExpiry);
      return deadline.cancel;
    },
    patiently(work) {
      const resume = deadline?.pause();
      return (parent?.patiently(race(work)) ?? race(work)).finally(resume);
    },
  };
}
