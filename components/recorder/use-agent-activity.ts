import { useQuery } from "@tanstack/react-query";
import { api } from "@/components/api/client";
import { useProject, useProjectStore } from "@/components/project/store";
import { capturedSourceOf } from "@/lib/domain/captured-source";
import type { RunSummary } from "@/lib/domain/run";

export const CONNECTED_POLL_MS = 1_000;
/** `whetstone watch` may start in another process at any time. */
const IDLE_POLL_MS = 5_000;

export type AgentActivity = { isConnected: boolean; command?: string; latestRun?: RunSummary };

/** What the project's agent is doing. While it is in use, newly captured tools appear in the project. */
export function useAgentActivity(): AgentActivity & { isLoading: boolean } {
  const store = useProjectStore();
  const projectId = useProject((state) => state.projectId);
  const hasCaptured = useProject(({ project }) => capturedSourceOf(project) !== undefined);
  const { data, isLoading } = useQuery({
    queryKey: ["agent activity", projectId],
    async queryFn(): Promise<AgentActivity> {
      const revision = store.getState().revision();
      const activity = await api.recorder.activity({ projectId, revision });
      const { newer, hasAddress, command, latestRun } = activity;
      if (newer) store.getState().takeNewer(newer);
      return { isConnected: hasAddress || command !== undefined, command, latestRun };
    },
    refetchInterval: ({ state }) =>
      hasCaptured || state.data?.isConnected ? CONNECTED_POLL_MS : IDLE_POLL_MS,
    refetchOnWindowFocus: true,
  });
  return { ...data, isLoading, isConnected: hasCaptured || Boolean(data?.isConnected) };
}
