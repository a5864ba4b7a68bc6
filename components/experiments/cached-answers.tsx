import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { cachedAnswers } from "@/lib/experiments/results/verdict-words";
import { plural } from "@/lib/utils/phrases";

/** Says how many answers the model did not give just now, and offers to forget them. */
export function CachedAnswers({ view }: { view: ExperimentView }): ReactNode {
  const { run, busy, error } = useOperation();
  const [isCleared, setCleared] = useState(false);
  const count = cachedAnswers(view.results);
  if (count === 0) return null;

  async function clear(): Promise<void> {
    await api.experiments.clearCache({ projectId: view.projectId });
    setCleared(true);
  }

  return (
    <p className="text-faint text-xs">
      {plural(count, "answer")} came from the cache.{" "}
      {isCleared ? (
        "It is now empty."
      ) : (
        <button type="button" className="link" disabled={busy} onClick={() => run(clear)}>
          Clear it
        </button>
      )}{" "}
      {error}
    </p>
  );
}
