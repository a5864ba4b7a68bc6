import type { Budget, Spending } from "./experiment";

/** Sums of fractions are not exact, and a call that just fits must not be refused for that. */
const ROUNDING_USD = 1e-12;

export type BudgetLimit = keyof Budget;

/** Where spending is recorded. A reservation is stored before its call, so a crash never loses it. */
export type Ledger = {
  /** Counts one call at this cost, or names the limit that has no room for it. */
  reserve: (costUsd: number) => Promise<BudgetLimit | undefined>;
  /** Adds the difference between what a call cost and what was reserved for it. */
  correct: (differenceUsd: number) => Promise<void>;
};

/** The limit that would be passed if `more` were spent too. */
export function passedLimit(
  { usd = Infinity, modelCalls = Infinity }: Budget,
  spent: Spending,
  more: Spending,
): BudgetLimit | undefined {
  if (spent.modelCalls + more.modelCalls > modelCalls) return "modelCalls";
  return spent.costUsd + more.costUsd > usd + ROUNDING_USD ? "usd" : undefined;
}

export function budgetLeft({ usd, modelCalls }: Budget, spent: Spending): Budget {
  return {
    usd: usd && Math.max(0, usd - spent.costUsd),
    modelCalls: modelCalls && Math.max(0, modelCalls - spent.modelCalls),
  };
}

/** Adds a reservation (one call) or a correction (no call) to `spent`. A correction always fits. */
export function addEntry(
  budget: Budget,
  spent: Spending,
  entry: Spending,
): BudgetLimit | undefined {
  const limit = entry.modelCalls > 0 ? passedLimit(budget, spent, entry) : undefined;
  if (limit) return limit;
  spent.modelCalls += entry.modelCalls;
  spent.costUsd = Math.max(0, spent.costUsd + entry.costUsd);
  return undefined;
}

/** A ledger that calls `enter` to add and store each entry. */
export function ledgerOf(enter: (entry: Spending) => Promise<BudgetLimit | undefined>): Ledger {
  return {
    reserve: (costUsd) => enter({ modelCalls: 1, costUsd }),
    async correct(costUsd) {
      await enter({ modelCalls: 0, costUsd });
    },
  };
}

/** A ledger for work that one process does. It changes `spent` in place, and then calls `save`. */
export function createLedger(budget: Budget, spent: Spending, save?: () => Promise<void>): Ledger {
  return ledgerOf(async (entry) => {
    const limit = addEntry(budget, spent, entry);
    await save?.();
    return limit;
  });
}

/** A budget that allows as much again after `spent`. */
export function onTopOf({ usd, modelCalls }: Budget, spent: Partial<Spending>): Budget {
  return {
    usd: usd === undefined ? usd : usd + (spent.costUsd ?? 0),
    modelCalls: modelCalls === undefined ? modelCalls : modelCalls + (spent.modelCalls ?? 0),
  };
}
