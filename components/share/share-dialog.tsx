import { Link2 } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useState } from "react";
import { createShare, listShares, revokeShare } from "@/app/actions/shares";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { LocalTime } from "@/components/ui/local-time";
import { settled } from "@/components/ui/request";
import type { Result } from "@/lib/domain/result";
import type { ShareLink } from "@/lib/domain/share";
import { LinkRow, LoopbackNote } from "./link-row";

type Props = { runId: string; onClose: () => void };

export default function ShareDialog({ runId, onClose }: Props): ReactNode {
  const [links, setLinks] = useState<ShareLink[]>([]);
  const [includeSource, setIncludeSource] = useState(false);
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

  return (
    <Dialog
      title="Share this run"
      description="Anyone with the link can read it, live if it is still going, until you revoke it."
      onClose={onClose}
    >
      <div className="flex flex-col gap-3">
        <ul className="list-disc pl-4 text-muted marker:text-faint">
          <li>
            It shows this conversation up to this run: questions, requests, arguments, results, the
            system prompt and the tools that were offered.
          </li>
          <li>Key-shaped text is masked. Your keys and your other runs are never part of it.</li>
        </ul>
        <div className="flex flex-wrap items-center justify-between gap-2 rounded-lg border bg-canvas py-2 pr-2 pl-3">
          <div>
            <Checkbox label="Include source" checked={includeSource} onChange={setIncludeSource} />
            <p className="pl-5.5 text-faint text-xs">
              {includeSource
                ? "Readers get your tools' code, and a fork runs it."
                : "Without it, a fork answers with the recorded results."}
            </p>
          </div>
          <Button
            variant="primary"
            data-autofocus
            onClick={() => listAfter(createShare(runId, { includeSource }))}
          >
            <Link2 />
            Create link
          </Button>
        </div>
        {error && <Callout tone="failure">{error}</Callout>}
        {links.length > 0 && (
          <ul aria-label="Links" className="flex flex-col gap-2.5">
            {links.map((link) => (
              <LinkItem
                key={link.token}
                link={link}
                onRevoke={() => listAfter(revokeShare(link.token))}
              />
            ))}
          </ul>
        )}
        {links[0] && <LoopbackNote url={links[0].url} />}
      </div>
    </Dialog>
  );
}

function LinkItem({ link, onRevoke }: { link: ShareLink; onRevoke: () => void }): ReactNode {
  return (
    <li>
      <LinkRow url={link.url} onRevoke={onRevoke} />
      <p className="mt-1 text-faint text-xs">
        <LocalTime at={link.createdAt} /> · {link.includeSource ? "with" : "without"} source
      </p>
    </li>
  );
}
