import { useRequest } from "@/components/ui/use-request";
import { useWorkbench } from "@/components/workbench/store";
import type { Estimate, PlanInput } from "@/lib/domain/experiment";

/** The server estimates from the project that it has, so this waits for the save. */
export function useEstimate(plan: PlanInput | undefined): ReturnType<typeof useRequest<Estimate>> {
  const projectId = useWorkbench((state) => state.projectId);
  const isSaved = useWorkbench(({ saveState }) => saveState.status === "saved");
  const url = plan && isSaved ? "/api/experiments/estimate" : undefined;
  const answer = useRequest<Estimate>(url, { projectId, plan });
  return plan ? { ...answer, loading: answer.loading || !isSaved } : { loading: false };
}
