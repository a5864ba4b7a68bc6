import { useProject } from "@/components/project/store";
import { useSavedRequest } from "@/components/project/use-saved-request";
import type { Estimate, PlanInput } from "@/lib/domain/experiment";

export function useEstimate(
  plan: PlanInput | undefined,
): ReturnType<typeof useSavedRequest<Estimate>> {
  const projectId = useProject((state) => state.projectId);
  return useSavedRequest(plan && "/api/experiments/estimate", { projectId, plan });
}
