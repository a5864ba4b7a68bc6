import { skipToken } from "@tanstack/react-query";
import { queries } from "@/components/api/client";
import { useProject } from "@/components/project/store";
import { type SavedQuery, useSavedQuery } from "@/components/project/use-saved-query";
import type { Estimate, PlanInput } from "@/lib/domain/experiment";

export function useEstimate(plan: PlanInput | undefined): SavedQuery<Estimate> {
  const projectId = useProject((state) => state.projectId);
  return useSavedQuery(
    queries.experiments.estimate.queryOptions({ input: plan ? { projectId, plan } : skipToken }),
  );
}
