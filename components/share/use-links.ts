import { useCallback, useEffect, useState } from "react";
import { listShares } from "@/app/actions/shares";
import { settled } from "@/components/ui/request";
import type { ShareLink } from "@/lib/domain/share";
import type { Result } from "@/lib/utils/result";

type Links = {
  /** Left out until they have loaded. */
  links?: ShareLink[];
  error?: string;
  listAfter: (action: Promise<Result<unknown>>) => Promise<void>;
};

/** The open links of one run, or of all. */
export function useLinks(runId?: string): Links {
  const [links, setLinks] = useState<ShareLink[]>();
  const [error, setError] = useState<string>();
  const listAfter = useCallback(
    async (action?: Promise<Result<unknown>>): Promise<void> => {
      const done = action && (await settled(action));
      if (done && !done.ok) return setError(done.error);
      const listed = await settled(listShares(runId));
      setError(listed.ok ? undefined : listed.error);
      if (listed.ok) setLinks(listed.value);
    },
    [runId],
  );
  useEffect(() => {
    listAfter();
  }, [listAfter]);
  return { links, error, listAfter };
}
