import { useEffect, useRef, useState } from "react";
import { api } from "@/components/api/client";
import type { Budget } from "@/lib/domain/experiment";
import type { Explanation, WhyRequest, WhySpending } from "@/lib/domain/why";
import { messageOf } from "@/lib/utils/errors";

/** The search is resumed from the cache after this many calls, so that causes show as they are found. */
const CALLS_A_ROUND = 3;
/** Replies that the cache does not keep are asked for in every round, which must not go on for ever. */
const MOST_CALLS = 60;

export type Asking = Pick<WhyRequest, "projectId" | "runId" | "step" | "model" | "expected">;

type State = { explanation?: Explanation & WhySpending; error?: string; busy: boolean };

type Search = State & { start: (asking: Asking, budget: Budget) => void; stop: () => void };

async function* rounds(
  asking: Asking,
  { usd, modelCalls = MOST_CALLS }: Budget,
  signal: AbortSignal,
): AsyncGenerator<Explanation & WhySpending> {
  const spent = { modelCalls: 0, costUsd: 0 };
  for (;;) {
    const budget = {
      modelCalls: Math.min(CALLS_A_ROUND, modelCalls - spent.modelCalls),
      usd: usd && Math.max(0, usd - spent.costUsd),
    };
    const round = await api.why.explain({ ...asking, budget }, { signal });
    const cached = Math.max(0, round.cached - spent.modelCalls);
    spent.modelCalls += round.modelCalls;
    spent.costUsd += round.costUsd;
    const isPaused = round.stopped?.by === "budget";
    const goesOn = isPaused && round.modelCalls === CALLS_A_ROUND && spent.modelCalls < modelCalls;
    const stopped = { by: "budget", reason: "It stopped before it had tried everything." } as const;
    yield { ...round, ...spent, cached, ...(isPaused && { stopped }) };
    if (!goesOn) return;
  }
}

export function useExplanation(): Search {
  const [state, setState] = useState<State>({ busy: false });
  const stopper = useRef<AbortController>(undefined);
  useEffect(() => () => stopper.current?.abort(), []);

  async function start(asking: Asking, budget: Budget): Promise<void> {
    stopper.current?.abort();
    const own = new AbortController();
    stopper.current = own;
    setState({ busy: true });
    let error: string | undefined;
    try {
      for await (const explanation of rounds(asking, budget, own.signal)) {
        setState({ explanation, busy: true });
      }
    } catch (thrown) {
      if (!own.signal.aborted) error = messageOf(thrown);
    }
    if (stopper.current === own) setState((last) => ({ ...last, error, busy: false }));
  }

  return { ...state, start, stop: () => stopper.current?.abort() };
}
