import { MODEL_TIMEOUT_MS } from "@/lib/domain/guard-presets";
import type { ModelError } from "@/lib/domain/model";

/** With a longer delay, `setTimeout` fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

type IdleTimeout = {
  /** Aborts once the provider has sent nothing for the whole timeout. */
  signal: AbortSignal;
  /** Restarts the timer. Keep-alive comments count, since providers send them while a model thinks. */
  onBytes: () => void;
  /** Stops the timer, and returns the error to report if it had fired. */
  stop: () => ModelError | undefined;
};

export function startIdleTimeout(timeoutMs = MODEL_TIMEOUT_MS): IdleTimeout {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), Math.min(timeoutMs, MAX_TIMER_MS));
  let when = "before its reply began";
  return {
    signal: controller.signal,
    onBytes() {
      when = "in the middle of its reply";
      timer.refresh();
    },
    stop() {
      clearTimeout(timer);
      const message = `The provider timed out: it was silent for ${timeoutMs / 1000} s ${when}.`;
      return controller.signal.aborted ? { kind: "timeout", message, retryable: true } : undefined;
    },
  };
}
