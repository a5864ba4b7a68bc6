import { useEffect, useState } from "react";
import type { Result } from "@/lib/utils/result";
import { settled } from "./request";

export type StoredList<Entry> = {
  /** Undefined until the server has answered. */
  entries?: Entry[];
  /** Counts the changes made here. */
  version: number;
  /** Resolves with what went wrong, if anything did. */
  change: (action: Promise<Result<void>>) => Promise<string | undefined>;
};

/** A list that the server keeps, read again after each change. */
export function useStoredList<Entry>(
  list: () => Promise<Result<Entry[]>>,
  initial?: Entry[],
): StoredList<Entry> {
  const [entries, setEntries] = useState(initial);
  const [version, setVersion] = useState(0);
  useEffect(() => {
    if (!initial) settled(list()).then((listed) => setEntries(listed.ok ? listed.value : []));
  }, [list, initial]);
  return {
    entries,
    version,
    async change(action) {
      const changed = await settled(action);
      const listed = changed.ok ? await settled(list()) : changed;
      if (!listed.ok) return listed.error;
      setEntries(listed.value);
      setVersion((count) => count + 1);
      return undefined;
    },
  };
}
