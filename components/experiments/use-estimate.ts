import { useWorkbench } from "@/components/workbench/store";
import { useSavedRequest } from "@/components/workbench/use-saved-request";
import type { Estimate, PlanInput } from "@/lib/domain/experiment";

export function useEstimate(
  plan: PlanInput | undefined,
): ReturnType<typeof useSavedRequest<Estimate>> {
  const projectId = useWorkbench((state) => state.projectId);
  return useSavedRequest(plan && "/api/experiments/estimate", { projectId, plan });
}
