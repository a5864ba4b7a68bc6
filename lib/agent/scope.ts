import { setMaxListeners } from "node:events";
import type { Failure } from "./ending";

/** A stretch of work that can be cut short. The failure is the result of each call caught inside. */
export type Scope = {
  signal: AbortSignal;
  failure: () => Failure | undefined;
  abort: (failure: Failure) => void;
  /** Settles as the work does, or with the failure at once, even if the work ignores the signal. */
  race: <Value>(work: Promise<Value>) => Promise<Value | Failure>;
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

  return { signal, abort, failure: () => failure, race: (work) => Promise.race([aborted, work]) };
}
