import { timers } from "./timers";

type Listener = (event: { type: "abort"; target: AbortSignal }) => void;

export class DOMException extends Error {
  constructor(
    message = "",
    override readonly name = "Error",
  ) {
    super(message);
  }
}

export class AbortSignal {
  aborted = false;
  reason: unknown;
  onabort: Listener | null = null;
  private readonly listeners = new Set<Listener>();

  static abort(
    reason: unknown = new DOMException("This operation was aborted", "AbortError"),
    signal = new AbortSignal(),
  ): AbortSignal {
    if (signal.aborted) return signal;
    Object.assign(signal, { aborted: true, reason });
    for (const listener of [signal.onabort, ...signal.listeners]) {
      listener?.({ type: "abort", target: signal });
    }
    return signal;
  }

  static timeout(ms: number): AbortSignal {
    const signal = new AbortSignal();
    const reason = new DOMException("The operation was aborted due to timeout", "TimeoutError");
    timers.setTimeout(() => AbortSignal.abort(reason, signal), ms);
    return signal;
  }

  static any(signals: AbortSignal[]): AbortSignal {
    const joint = new AbortSignal();
    for (const signal of signals) {
      if (signal.aborted) AbortSignal.abort(signal.reason, joint);
      signal.listeners.add(() => AbortSignal.abort(signal.reason, joint));
    }
    return joint;
  }

  addEventListener(type: string, listener: Listener): void {
    if (type === "abort") this.listeners.add(listener);
  }

  removeEventListener(_type: "abort", listener: Listener): void {
    this.listeners.delete(listener);
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }
}

export class AbortController {
  readonly signal = new AbortSignal();

  abort(reason?: unknown): void {
    AbortSignal.abort(reason, this.signal);
  }
}
