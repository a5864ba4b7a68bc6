import { useRouter } from "next/navigation";
import { useTransition } from "react";
import { api } from "@/components/api/client";
import { useProject } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import type { PlanInput } from "@/lib/domain/experiment";

type Start = { start: (plan: PlanInput) => Promise<void>; busy: boolean; error?: string };

/** Saves the project, starts an experiment on it, and opens the experiment's page. */
export function useStart(): Start {
  const router = useRouter();
  const projectId = useProject((state) => state.projectId);
  const { run, busy, error } = useSavedOperation();
  const [leaving, leave] = useTransition();
  async function start(plan: PlanInput): Promise<void> {
    const started = await run(() => api.experiments.start({ projectId, plan }));
    if (started) leave(() => router.push(`/p/${projectId}/experiments/${started.experimentId}`));
  }
  return { start, busy: busy || leaving, error };
}
