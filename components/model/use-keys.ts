import { useQuery } from "@tanstack/react-query";
import { api, queries } from "@/components/api/client";

import type { KeyEntry } from "@/lib/domain/network-access";

export type KeyList = {
  /** Undefined until the server has answered. */
  entries?: KeyEntry[];
  /** Changes each time that the list is read, which it is after each change of a key. */
  version: number;
  save: (origin: string, key: string) => Promise<unknown>;
  remove: (origin: string) => Promise<unknown>;
};

export function useKeys(initialData?: KeyEntry[]): KeyList {
  const list = useQuery(queries.keys.list.queryOptions({ initialData }));
  const reload = (): Promise<unknown> => list.refetch({ throwOnError: true });
  return {
    entries: list.data ?? (list.isError ? [] : undefined),
    version: list.dataUpdatedAt,
    save: (origin, key) => api.keys.set({ origin, key }).then(reload),
    remove: (origin) => api.keys.remove({ origin }).then(reload),
  };
}
