import { useEffect, useRef, useState } from "react";
import { api } from "@/components/api/client";
import { useProject } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import type { Case } from "@/lib/domain/case";
import type { DraftKind } from "@/lib/domain/draft";
import type { Budget, Spending } from "@/lib/domain/experiment";
import type { ModelSettings } from "@/lib/domain/model";

export type DraftedCase = { kind: DraftKind; test: Case };

type Drafting = {
  drafts: DraftedCase[];
  progress: { done: number; trials: number };
  busy: boolean;
  error?: string;
  /** Adds to the drafts that there are. */
  start: (model: ModelSettings, count: number, budget: Budget) => void;
  stop: () => void;
  /** In place of the drafts, cases that need no model. */
  takeStarters: () => void;
  /** By every draft so far. */
  spent: Spending;
};

export function useDrafts(): Drafting {
  const projectId = useProject((state) => state.projectId);
  const [drafts, setDrafts] = useState<DraftedCase[]>([]);
  const [progress, setProgress] = useState({ done: 0, trials: 0 });
  const [spent, setSpent] = useState<Spending>({ modelCalls: 0, costUsd: 0 });
  const { run, busy, error } = useSavedOperation();
  const stopper = useRef<AbortController>(undefined);
  useEffect(() => () => stopper.current?.abort(), []);

  async function draft(
    model: ModelSettings,
    count: number,
    budget: Budget,
    signal: AbortSignal,
  ): Promise<void> {
    let all = drafts;
    let total = spent;
    for (let batch = 0, batches = 1; batch < batches; batch++) {
      const drafted = all.map(({ test }) => test);
      const input = { projectId, model, count, batch, drafted, budget, spent: total };
      const result = await api.cases.draft(input, { signal }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
      });
      if (!result) return;
      const { kind, cases } = result;
      ({ batches, spent: total } = result);
      setSpent(total);
      all = [...all, ...cases.map((test) => ({ kind, test }))];
      setDrafts(all);
      setProgress({ done: batch + 1, trials: batches });
    }
    if (all.length === drafts.length) {
      throw new Error("The model wrote nothing that was both usable and new. Try a larger one.");
    }
  }

  return {
    ...{ drafts, progress, busy, error, spent },
    takeStarters: () =>
      run(async () => {
        const cases = await api.cases.starters({ projectId });
        setDrafts(cases.map((test) => ({ kind: test.expect[0] ? "ordinary" : "no-tool", test })));
      }),
    stop: () => stopper.current?.abort(),
    start(model, count, budget) {
      stopper.current = new AbortController();
      const { signal } = stopper.current;
      setProgress({ done: 0, trials: 0 });
      run(() => draft(model, count, budget, signal));
    },
  };
}
