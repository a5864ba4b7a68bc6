import { useQuery } from "@tanstack/react-query";
import { api, queries } from "@/components/api/client";

import type { SecretEntry } from "@/lib/domain/network-access";

export type Secrets = {
  /** Undefined until the server has answered. */
  entries?: SecretEntry[];
  save: (entry: SecretEntry, value: string) => Promise<unknown>;
  remove: (entry: SecretEntry) => Promise<unknown>;
};

export function useSecrets(): Secrets {
  const list = useQuery(queries.secrets.list.queryOptions());
  const reload = (): Promise<unknown> => list.refetch({ throwOnError: true });
  return {
    entries: list.data ?? (list.isError ? [] : undefined),
    save: (entry, value) => api.secrets.set({ ...entry, value }).then(reload),
    remove: (entry) => api.secrets.remove(entry).then(reload),
  };
}
