import { useQuery } from "@tanstack/react-query";
import { api, queries } from "@/components/api/client";
import { refetchAfter } from "@/components/api/refetch-after";
import type { KeyEntry } from "@/lib/domain/network-access";

export type KeyList = {
  /** Undefined until the server has answered. */
  entries?: KeyEntry[];
  /** Changes each time that the list is read, which it is after each change of a key. */
  version: number;
  /** These resolve with what went wrong, if anything did. */
  save: (origin: string, key: string) => Promise<string | undefined>;
  remove: (origin: string) => Promise<string | undefined>;
};

export function useKeys(initialData?: KeyEntry[]): KeyList {
  const list = useQuery(queries.keys.list.queryOptions({ initialData }));
  return {
    entries: list.data ?? (list.isError ? [] : undefined),
    version: list.dataUpdatedAt,
    save: (origin, key) => refetchAfter(api.keys.set({ origin, key }), list),
    remove: (origin) => refetchAfter(api.keys.remove({ origin }), list),
  };
}
