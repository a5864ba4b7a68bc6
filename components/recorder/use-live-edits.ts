import { useQuery } from "@tanstack/react-query";
import { api, queries } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { useProject } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { capturedSourceOf } from "@/lib/domain/captured-source";
import type { Outputs } from "@/lib/server/api/router";

/** Another tab, or another person, may use the switch. */
const CHECK_MS = 3_000;

export type LiveEditsStatus = Outputs["liveEdits"]["status"];
type LiveEdits = LiveEditsStatus & { busy: boolean; error?: string; set: (isOn: boolean) => void };

export function useLiveEdits(initial?: LiveEditsStatus): LiveEdits {
  const id = useProject((state) => state.projectId);
  const hasAgent = useProject(({ project }) => capturedSourceOf(project) !== undefined);
  // Switching off must work even when the project cannot be saved.
  const [turningOn, turningOff] = [useSavedOperation(), useOperation()];
  const { data = { isOn: false }, refetch } = useQuery(
    queries.liveEdits.status.queryOptions({
      input: { id },
      initialData: initial,
      enabled: hasAgent,
      refetchInterval: CHECK_MS,
    }),
  );
  const { run, busy, error } = data.isOn ? turningOff : turningOn;
  const set = (isOn: boolean): void =>
    void run(() => api.liveEdits.set({ id, isOn })).then(() => refetch());
  return { ...data, busy, error, set };
}
