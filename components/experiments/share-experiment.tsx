import { Link2, Share2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { ExpiryField } from "@/components/share/expiry-field";
import { LinkList } from "@/components/share/link-list";
import { LoopbackNote } from "@/components/share/link-row";
import { useLinks } from "@/components/share/use-links";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";

export function ShareExperiment({ experimentId }: { experimentId: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const [days, setDays] = useState<number>();
  const links = useLinks(experimentId);
  const latest = links.links?.[0];

  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <Share2 /> {latest ? "Shared" : "Share"}
      </Button>
      {open && (
        <Dialog
          title="Share this experiment"
          description="Anyone with the link can read it, live if it is still going, until it expires or you revoke it."
          onClose={() => setOpen(false)}
        >
          <div className="flex flex-col gap-3">
            <ul className="list-disc pl-4 text-muted marker:text-faint">
              <li>
                It shows the results, the cases' questions, and every run with its system prompt and
                its tools' results.
              </li>
              <li>
                Key-shaped text is masked. Your keys and your tools' code are never part of it.
              </li>
            </ul>
            <div className="flex flex-wrap items-center justify-between gap-3">
              <ExpiryField days={days} onChange={setDays} />
              <Button
                variant="primary"
                data-autofocus
                onClick={() =>
                  links.change(() =>
                    api.shares.createForExperiment({ experimentId, expiresInDays: days }),
                  )
                }
              >
                <Link2 /> Create link
              </Button>
            </div>
            <LinkList of={links} />
            {latest && <LoopbackNote url={latest.url} />}
          </div>
        </Dialog>
      )}
    </>
  );
}
