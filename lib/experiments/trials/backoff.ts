import pLimit from "p-limit";
import { type Clock, sleep, systemClock } from "@/lib/agent/clock";
import type { Model, StepReply, StepRequest } from "@/lib/domain/model";
import { plural } from "@/lib/utils/phrases";

const ATTEMPTS = 8;
const FIRST_WAIT_MS = 1_000;
const LONGEST_WAIT_MS = 120_000;

/** Handles one provider's rate limit for all the trials of an experiment. */
export type Backoff = {
  /** `onWait` receives the time spent waiting, which is not part of the model's latency. */
  pace: (model: Model, onWait: (ms: number) => void) => Model;
  /** How long the trials are still held back. */
  waitMs: () => number;
};

/** A 429 pauses every trial and halves the concurrency. Successful requests raise it again. */
export function createBackoff(concurrency: number, clock: Clock = systemClock): Backoff {
  const limit = pLimit(concurrency);
  let until = 0;
  let strikes = 0;
  let successes = 0;
  const waitMs = (): number => Math.max(0, until - clock.now());

  /** Records a reply, and returns whether to retry the request. */
  function isHeldBack({ error, parts }: StepReply): boolean {
    if (error?.kind !== "rate-limit" || parts.length > 0) {
      strikes = 0;
      if (limit.concurrency < concurrency && ++successes >= limit.concurrency) {
        limit.concurrency += 1;
        successes = 0;
      }
      return false;
    }
    if ((error.retryAfterMs ?? 0) > LONGEST_WAIT_MS) return false;
    // Concurrent requests are refused together, so they count as one rate limit event.
    if (waitMs() === 0) {
      strikes += 1;
      limit.concurrency = Math.ceil(limit.concurrency / 2);
    }
    const backoff = Math.min(FIRST_WAIT_MS * 2 ** Math.max(0, strikes - 1), LONGEST_WAIT_MS);
    until = Math.max(until, clock.now() + (error.retryAfterMs ?? backoff));
    return true;
  }

  return {
    waitMs,
    pace: (model, onWait) => ({
      async step(request: StepRequest) {
        const began = clock.now();
        for (let refusals = 0; ; refusals++) {
          const { reply, again, askedAt } = await limit(async () => {
            while (waitMs() > 0 && !request.signal.aborted)
              await sleep(clock, waitMs(), request.signal);
            const askedAt = clock.now();
            const reply = await model.step(request);
            return { reply, again: isHeldBack(reply), askedAt };
          });
          if (again && refusals + 1 < ATTEMPTS) continue;
          onWait(askedAt - began);
          if (refusals === 0) return reply;
          const message = `The provider's rate limit refused this step ${plural(refusals, "time")}, and the experiment waited.`;
          return {
            ...reply,
            notices: [{ from: "guard", kind: "backed-off", message }, ...reply.notices],
          };
        }
      },
    }),
  };
}
