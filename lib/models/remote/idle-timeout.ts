import { MODEL_TIMEOUT_MS } from "@/lib/domain/guard-presets";
import type { ModelError } from "@/lib/domain/model";
import { MAX_TIMER_MS } from "@/lib/utils/stopwatch";

/** Providers send keep-alives while a model thinks, but so does a proxy whose provider is stuck. */
const KEEP_ALIVE_FACTOR = 3;

type IdleTimeout = {
  /** Aborts once the provider has sent nothing for the timeout, or only keep-alives for longer. */
  signal: AbortSignal;
  /** Call for any bytes, also a keep-alive. */
  onBytes: () => void;
  /** Call for each part of the reply itself. */
  onChunk: () => void;
  /** Stops the timers, and returns the error to report if one had fired. */
  stop: () => ModelError | undefined;
};

export function startIdleTimeout(timeoutMs = MODEL_TIMEOUT_MS): IdleTimeout {
  const controller = new AbortController();
  let when = "before its reply began";
  const abortAfter = (ms: number, what: string): NodeJS.Timeout =>
    setTimeout(
      () => controller.abort(`The provider timed out: it ${what} for ${ms / 1000} s ${when}.`),
      Math.min(ms, MAX_TIMER_MS),
    );
  const noBytes = abortAfter(timeoutMs, "was silent");
  const noChunks = abortAfter(timeoutMs * KEEP_ALIVE_FACTOR, "sent only keep-alives");
  return {
    signal: controller.signal,
    onBytes: () => void noBytes.refresh(),
    onChunk() {
      when = "in the middle of its reply";
      noChunks.refresh();
    },
    stop() {
      clearTimeout(noBytes);
      clearTimeout(noChunks);
      const { aborted, reason } = controller.signal;
      return aborted ? { kind: "timeout", message: reason, retryable: true } : undefined;
    },
  };
}
