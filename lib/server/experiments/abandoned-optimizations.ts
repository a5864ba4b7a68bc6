import type { ExperimentStore } from "@/lib/store/experiments/experiment-store";
import { type OptimizationStore, PROCESS_ENDED } from "@/lib/store/experiments/optimization-store";
import { hasDied } from "../runs/recovery";

/** An optimization cannot go on without its process, so its round must not go on calling the model. */
export async function stopAbandonedOptimizations(
  optimizations: OptimizationStore,
  experiments: Pick<ExperimentStore, "end">,
): Promise<void> {
  for (const { id, state, isSilent } of await optimizations.othersRunning()) {
    if (!isSilent && !(state.owner && hasDied(state.owner))) continue;
    const round = state.uncountedExperimentId ?? state.experimentId;
    if (round) await experiments.end(round, { status: "stopped", reason: PROCESS_ENDED });
    await optimizations.markAbandoned(id, state);
  }
}
