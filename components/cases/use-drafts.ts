import { useEffect, useRef, useState } from "react";
import { request } from "@/components/api/request";
import { useProject } from "@/components/project/store";
import { useSavedAction } from "@/components/project/use-saved-action";
import type { Case } from "@/lib/domain/case";
import type { DraftBatch, DraftKind } from "@/lib/domain/draft";
import type { Budget, Spending } from "@/lib/domain/experiment";
import type { ModelSettings } from "@/lib/domain/model";
import type { Result } from "@/lib/utils/result";

export type Draft = { kind: DraftKind; test: Case };

type Drafting = {
  drafts: Draft[];
  progress: { done: number; trials: number };
  busy: boolean;
  error?: string;
  /** Adds to the drafts that there are. */
  start: (model: ModelSettings, count: number, budget: Budget) => void;
  stop: () => void;
};

export function useDrafts(): Drafting {
  const projectId = useProject((state) => state.projectId);
  const [drafts, setDrafts] = useState<Draft[]>([]);
  const [progress, setProgress] = useState({ done: 0, trials: 0 });
  const { act, busy, error } = useSavedAction();
  const stopper = useRef<AbortController>(undefined);
  useEffect(() => () => stopper.current?.abort(), []);

  async function draft(
    model: ModelSettings,
    count: number,
    budget: Budget,
    signal: AbortSignal,
  ): Promise<Result<void>> {
    let all = drafts;
    let spent: Spending | undefined;
    for (let batch = 0, batches = 1; batch < batches; batch++) {
      const drafted = all.map(({ test }) => test);
      const body = { projectId, model, count, batch, drafted, budget, spent };
      const result = await request<DraftBatch>("/api/cases/draft", { body, signal });
      if (signal.aborted) return { ok: true, value: undefined };
      if (!result.ok) return result;
      const { kind, cases } = result.value;
      ({ batches, spent } = result.value);
      all = [...all, ...cases.map((test) => ({ kind, test }))];
      setDrafts(all);
      setProgress({ done: batch + 1, trials: batches });
    }
    if (all.length > drafts.length) return { ok: true, value: undefined };
    return {
      ok: false,
      error: "The model wrote nothing that was both usable and new. Try a larger one.",
    };
  }

  return {
    ...{ drafts, progress, busy, error },
    stop: () => stopper.current?.abort(),
    start(model, count, budget) {
      stopper.current = new AbortController();
      const { signal } = stopper.current;
      setProgress({ done: 0, trials: 0 });
      act(() => draft(model, count, budget, signal));
    },
  };
}
