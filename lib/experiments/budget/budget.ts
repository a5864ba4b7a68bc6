import pLimit from "p-limit";
import type { Budget, Spending } from "@/lib/domain/experiment";
import type { BudgetLimit, Ledger } from "@/lib/domain/ledger";
import type { Model, ModelSettings, StepReply, StepRequest } from "@/lib/domain/model";
import type { Notice } from "@/lib/domain/notice";
import { formatCost } from "@/lib/trace/format";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { costOfReply, estimateCost, REPLY_TOKENS } from "./call-cost";

const ESTIMATED: Notice = {
  from: "guard",
  kind: "cost-estimated",
  message: "The provider gave no full count of tokens, so the budget was charged an estimate.",
};

const UNBILLED = { usd: 0, isEstimated: false };

export class BudgetError extends InputError {}

type Listeners = {
  /** The refused step itself ends with an error that is not worth retrying. */
  onRefusal: (reason: string) => void;
  /** Time spent waiting for the budget, which is no part of the model's latency. */
  onWait?: (ms: number) => void;
};

type BudgetedCall = Pick<Listeners, "onRefusal"> & {
  model: Model;
  settings: ModelSettings;
  /** The same for all calls with these settings. */
  key: string;
  request: StepRequest;
  estimatedUsd: number;
};

export type BudgetKeeper = {
  /** The same model, with each call reserved before it is made. */
  limit: (model: Model, settings: ModelSettings, listeners: Listeners) => Model;
};

function refusalOf(budget: Budget, limit: BudgetLimit, costUsd: number): string {
  return limit === "usd"
    ? `The budget of $${budget.usd} has no room for the next model call, which could cost ${formatCost(costUsd)}.`
    : `The budget of ${plural(budget.modelCalls ?? 0, "model call")} is spent.`;
}

function notSent(message: string): StepReply {
  const error = { kind: "interrupted", message, retryable: false } as const;
  return { parts: [], finish: "error", usage: {}, notices: [], error };
}

/**
 * Keeps model calls within a budget. A call is reserved at its estimate, plus the most by which an
 * earlier call to that model passed its own. So dollars pass the limit only when calls under way
 * cost more than any before them suggested. `earlier` is what was spent before this keeper began.
 */
export function createBudgetKeeper(
  { budget, ...earlier }: { budget: Budget } & Partial<Spending>,
  ledger: Ledger,
): BudgetKeeper {
  const limitsDollars = budget.usd !== undefined;
  const earlierMeanUsd = (earlier.costUsd ?? 0) / (earlier.modelCalls || 1);
  /** By model. It has no entry until one of its calls has been answered. */
  const worstExcessUsd = new Map<string, number>();
  /** The calls that hold a reservation against a limit in dollars. None of them rejects. */
  const underWay = new Set<Promise<unknown>>();
  const oneAtATime = pLimit(1);

  /** Gives the reason if the budget refuses. */
  async function reserve(costUsd: number): Promise<string | undefined> {
    const limit = await ledger.reserve(costUsd);
    return limit && refusalOf(budget, limit, costUsd);
  }

  async function send(call: BudgetedCall, reservedUsd: number): Promise<StepReply> {
    const { model, settings, key, request, estimatedUsd, onRefusal } = call;
    let wasSent = false;
    const reply = await model.step({
      ...request,
      onRequest(body) {
        wasSent = true;
        request.onRequest(body);
      },
      async mayResend() {
        // A refused request is not billed, so the dollars reserved for it serve for the next.
        const refusal = await reserve(0);
        if (refusal) onRefusal(refusal);
        return !refusal;
      },
    });
    const { usd, isEstimated } = wasSent ? await costOfReply(settings, request, reply) : UNBILLED;
    if (!reply.error) {
      worstExcessUsd.set(key, Math.max(worstExcessUsd.get(key) ?? 0, usd - estimatedUsd));
    }
    if (usd !== reservedUsd) await ledger.correct(usd - reservedUsd);
    return limitsDollars && isEstimated
      ? { ...reply, notices: [...reply.notices, ESTIMATED] }
      : reply;
  }

  function amountToReserve({ key, estimatedUsd }: BudgetedCall): number {
    if (!limitsDollars || estimatedUsd === 0) return estimatedUsd;
    const excess = worstExcessUsd.get(key);
    return excess === undefined ? Math.max(estimatedUsd, earlierMeanUsd) : estimatedUsd + excess;
  }

  /** Resolves once the call has started or been refused, without waiting for its reply. */
  async function start(call: BudgetedCall): Promise<{ reply: Promise<StepReply> | StepReply }> {
    for (;;) {
      // Until a model has answered once, its cost is a guess, so only one call is risked on it.
      while (underWay.size > 0 && !worstExcessUsd.has(call.key)) await Promise.race(underWay);
      if (call.request.signal.aborted) return { reply: notSent("Stopped.") };
      const others = [...underWay];
      const reservedUsd = amountToReserve(call);
      const refusal = await reserve(reservedUsd);
      if (!refusal) {
        const reply = send(call, reservedUsd);
        if (limitsDollars) track(reply);
        return { reply };
      }
      if (others.length === 0) {
        call.onRefusal(refusal);
        return { reply: notSent(refusal) };
      }
      // A call that costs less than was reserved gives the rest back.
      await Promise.race(others);
    }
  }

  function track(reply: Promise<StepReply>): void {
    const ended: Promise<unknown> = Promise.allSettled([reply]).then(() => underWay.delete(ended));
    underWay.add(ended);
  }

  return {
    limit: (model, settings, { onRefusal, onWait }) => ({
      async step(request) {
        const began = performance.now();
        const outputTokens = (limitsDollars && settings.maxOutputTokens) || REPLY_TOKENS;
        const estimatedUsd = await estimateCost(settings, request, outputTokens);
        const call = {
          model,
          settings,
          key: stringifyJson(settings),
          request,
          estimatedUsd,
          onRefusal,
        };
        const { reply } = await (limitsDollars ? oneAtATime(start, call) : start(call));
        onWait?.(performance.now() - began);
        return reply;
      },
    }),
  };
}
