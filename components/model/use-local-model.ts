import { useQuery } from "@tanstack/react-query";
import { api, queries } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import type { LocalProgress } from "@/lib/domain/local-model";

const POLL_MS = 400;

type Watched = {
  progress?: LocalProgress;
  error?: string;
  act: (action: "download" | "cancel" | "remove") => Promise<void>;
};

/** What the server has of one local model, kept fresh while it downloads. */
export function useLocalModel(id: string): Watched {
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
