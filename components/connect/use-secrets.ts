import { useEffect, useState } from "react";
import { listSecrets } from "@/app/actions/connections";
import { settled } from "@/components/ui/request";
import type { SecretEntry } from "@/lib/domain/outside";
import type { Result } from "@/lib/utils/result";

export type Secrets = {
  /** Undefined until the server has answered. */
  entries?: SecretEntry[];
  /** Resolves with what went wrong, if anything did. */
  change: (action: Promise<Result<void>>) => Promise<string | undefined>;
};

export function useSecrets(): Secrets {
  const [entries, setEntries] = useState<SecretEntry[]>();
  useEffect(() => {
    settled(listSecrets()).then((listed) => setEntries(listed.ok ? listed.value : []));
  }, []);
  return {
    entries,
    async change(action) {
      const changed = await settled(action);
      const listed = changed.ok ? await settled(listSecrets()) : changed;
      if (!listed.ok) return listed.error;
      setEntries(listed.value);
      return undefined;
    },
  };
}
