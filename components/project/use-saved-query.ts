import { keepPreviousData, type UseQueryOptions, useQuery } from "@tanstack/react-query";
import { useProject } from "./store";

export type SavedQuery<Value> = { value?: Value; error?: string; loading: boolean };

/**
 * For queries that read the project on the server. It waits for a save, and asks again after each.
 * The last answer stays while the next one loads.
 */
export function useSavedQuery<Value>(options: UseQueryOptions<Value>): SavedQuery<Value> {
  const isSaved = useProject(({ saveState }) => saveState.status === "saved");
  const isSkipped = options.enabled === false;
  const { data, error, isFetching } = useQuery({
    ...options,
    enabled: isSaved && !isSkipped,
    placeholderData: keepPreviousData,
  });
  if (isSkipped) return { loading: false };
  return {
    value: error ? undefined : data,
    error: error?.message,
    loading: isFetching || !isSaved,
  };
}
