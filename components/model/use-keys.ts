import { listKeys, removeKey, setKey } from "@/app/actions/settings";
import { type StoredList, useStoredList } from "@/components/api/use-stored-list";
import type { KeyEntry } from "@/lib/domain/network-access";

export type Keys = Omit<StoredList<KeyEntry>, "change"> & {
  /** These resolve with what went wrong, if anything did. */
  save: (origin: string, key: string) => Promise<string | undefined>;
  remove: (origin: string) => Promise<string | undefined>;
};

export function useKeys(initial?: KeyEntry[]): Keys {
  const { change, ...keys } = useStoredList(listKeys, initial);
  return {
    ...keys,
    save: (origin, key) => change(setKey(origin, key)),
    remove: (origin) => change(removeKey(origin)),
  };
}
