import { useQuery } from "@tanstack/react-query";
import { api, queries } from "@/components/api/client";
import { refetchAfter } from "@/components/api/refetch-after";
import type { SecretEntry } from "@/lib/domain/network-access";

export type Secrets = {
  /** Undefined until the server has answered. */
  entries?: SecretEntry[];
  /** These resolve with what went wrong, if anything did. */
  save: (entry: SecretEntry, value: string) => Promise<string | undefined>;
  remove: (entry: SecretEntry) => Promise<string | undefined>;
};

export function useSecrets(): Secrets {
  const list = useQuery(queries.secrets.list.queryOptions());
  return {
    entries: list.data ?? (list.isError ? [] : undefined),
    save: (entry, value) => refetchAfter(api.secrets.set({ ...entry, value }), list),
    remove: (entry) => refetchAfter(api.secrets.remove(entry), list),
  };
}
