import { useRequest } from "@/components/ui/use-request";
import { useWorkbench } from "@/components/workbench/store";
import type { Estimate, PlanInput } from "@/lib/domain/experiment";
import type { OptimizeInput } from "@/lib/domain/optimization";

/** The server estimates from the project that it has, so this waits for the save. */
export function useEstimate(
  plan: PlanInput | OptimizeInput | undefined,
  route = "/api/experiments/estimate",
): ReturnType<typeof useRequest<Estimate>> {
  const projectId = useWorkbench((state) => state.projectId);
  const isSaved = useWorkbench(({ saveState }) => saveState.status === "saved");
  const url = plan && isSaved ? route : undefined;
  const answer = useRequest<Estimate>(url, { projectId, plan });
  return plan ? { ...answer, loading: answer.loading || !isSaved } : { loading: false };
}
