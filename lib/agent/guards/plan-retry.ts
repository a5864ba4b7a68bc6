import type { Retry } from "@/lib/domain/guards";
import { formatDuration } from "@/lib/trace/format";
import { seededRandom } from "@/lib/utils/random";
import type { Call } from "../call";
import { noteGuard, type TurnState } from "../turn";

/** How long to wait after a transient failure of a call or a step; nothing if it is not tried again. */
export function planRetry(
  turn: TurnState,
  subject: Call | { step: number },
  retry: Retry,
  attempt: number,
  retryAfterMs: number | undefined,
): number | undefined {
  if (!retry.on || attempt >= retry.attempts) return undefined;
  const isCall = "id" in subject;

  if (retryAfterMs !== undefined && retryAfterMs > retry.longestWaitMs) {
    const message = `It asked for a wait of ${formatDuration(retryAfterMs)}, and the longest allowed is ${formatDuration(retry.longestWaitMs)}.`;
    noteGuard(turn, isCall ? { callId: subject.id } : subject, "wait-too-long", message);
    return undefined;
  }
  if (retryAfterMs !== undefined) return retryAfterMs;

  // Jitter keeps calls that failed at the same time from being retried at the same time.
  const jitter = seededRandom(
    turn.options.seed,
    "jitter",
    isCall ? subject.position : subject.step,
    attempt,
  )();
  const backoff = retry.firstWaitMs * 2 ** (attempt - 1) * (0.75 + jitter / 2);
  return Math.round(Math.min(backoff, retry.longestWaitMs));
}
