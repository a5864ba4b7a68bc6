import { useQuery } from "@tanstack/react-query";
import { api, queries } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import type { LocalProgress } from "@/lib/domain/local-model";

const POLL_MS = 400;

type LocalModelState = {
  progress?: LocalProgress;
  error?: string;
  act: (action: "download" | "cancel" | "remove") => Promise<void>;
};

/** The download state of one local model, polled while it downloads. */
export function useLocalModel(id: string): LocalModelState {
  const action = useOperation();
  const { data, error, refetch } = useQuery(
    queries.localModels.progress.queryOptions({
      input: { id },
      refetchInterval: ({ state }) => state.data?.isBusy === true && POLL_MS,
    }),
  );
  return {
    progress: data,
    error: action.error ?? error?.message ?? data?.error,
    async act(name) {
      await action.run(() => api.localModels[name]({ id }));
      await refetch();
    },
  };
}
