import { useCallback, useEffect, useState } from "react";
import { listShares, revokeShare } from "@/app/actions/shares";
import { settled } from "@/components/api/request";
import type { ShareLink } from "@/lib/domain/share";
import type { Result } from "@/lib/utils/result";

export type Links = {
  /** Left out until they have loaded. */
  links?: ShareLink[];
  error?: string;
  busy: boolean;
  /** Waits for an action, lists the links again, and says whether the action worked. */
  listAfter: (action: Promise<Result<unknown>>) => Promise<boolean>;
  revoke: (token: string) => void;
};

/** The open links of one run or experiment, or of all. With `kind`, only those of that kind. */
export function useLinks(subjectId?: string, kind?: ShareLink["kind"]): Links {
  const [links, setLinks] = useState<ShareLink[]>();
  const [error, setError] = useState<string>();
  const [busy, setBusy] = useState(false);
  const listAfter = useCallback(
    async (action?: Promise<Result<unknown>>): Promise<boolean> => {
      setBusy(action !== undefined);
      const done = action && (await settled(action));
      const listed = done && !done.ok ? done : await settled(listShares(subjectId));
      setError(listed.ok ? undefined : listed.error);
      if (listed.ok) setLinks(listed.value.filter((link) => !kind || link.kind === kind));
      setBusy(false);
      return listed.ok;
    },
    [subjectId, kind],
  );
  useEffect(() => {
    listAfter();
  }, [listAfter]);
  return { links, error, busy, listAfter, revoke: (token) => listAfter(revokeShare(token)) };
}
