import { useWorkbench } from "@/components/workbench/store";
import { useSavedRequest } from "@/components/workbench/use-saved-request";
import type { Estimate, PlanInput } from "@/lib/domain/experiment";
import type { OptimizeInput } from "@/lib/domain/optimization";

export function useEstimate(
  plan: PlanInput | OptimizeInput | undefined,
  route = "/api/experiments/estimate",
): ReturnType<typeof useSavedRequest<Estimate>> {
  const projectId = useWorkbench((state) => state.projectId);
  return useSavedRequest(plan && route, { projectId, plan });
}
