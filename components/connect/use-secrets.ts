import { listSecrets } from "@/app/actions/connections";
import { type StoredList, useStoredList } from "@/components/ui/use-stored-list";
import type { SecretEntry } from "@/lib/domain/outside";

export type Secrets = StoredList<SecretEntry>;

export function useSecrets(): Secrets {
  return useStoredList(listSecrets);
}
