import { listSecrets } from "@/app/actions/connections";
import { type StoredList, useStoredList } from "@/components/api/use-stored-list";
import type { SecretEntry } from "@/lib/domain/network-access";

export type Secrets = StoredList<SecretEntry>;

export function useSecrets(): Secrets {
  return useStoredList(listSecrets);
}
