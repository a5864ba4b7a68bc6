import { useEffect, useState } from "react";
import { listKeys, removeKey, setKey } from "@/app/actions/settings";
import { settled } from "@/components/ui/request";
import type { KeyEntry } from "@/lib/domain/outside";
import type { Result } from "@/lib/utils/result";

export type Keys = {
  /** Undefined until the server has answered. */
  entries?: KeyEntry[];
  /** Counts the changes made here. */
  version: number;
  /** These resolve with what went wrong, if anything did. */
  save: (origin: string, key: string) => Promise<string | undefined>;
  remove: (origin: string) => Promise<string | undefined>;
};

export function useKeys(initial?: KeyEntry[]): Keys {
  const [entries, setEntries] = useState(initial);
  const [version, setVersion] = useState(0);

  useEffect(() => {
    if (!initial) settled(listKeys()).then((listed) => setEntries(listed.ok ? listed.value : []));
  }, [initial]);

  async function change(action: Promise<Result<void>>): Promise<string | undefined> {
    const changed = await settled(action);
    const listed = changed.ok ? await settled(listKeys()) : changed;
    if (!listed.ok) return listed.error;
    setEntries(listed.value);
    setVersion((count) => count + 1);
    return undefined;
  }

  return {
    entries,
    version,
    save: (origin, key) => change(setKey(origin, key)),
    remove: (origin) => change(removeKey(origin)),
  };
}
