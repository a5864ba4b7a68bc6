import { Link2, Share2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { shareExperiment, unshareExperiment } from "@/app/actions/experiments";
import { LinkRow, LoopbackNote } from "@/components/share/link-row";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { useAction } from "@/components/ui/use-action";

type Props = { experimentId: string; sharedAt?: string };

export function ShareExperiment({ experimentId, sharedAt }: Props): ReactNode {
  const [open, setOpen] = useState(false);
  const [url, setUrl] = useState(sharedAt);
  const { act, busy, error } = useAction();

  async function create(): Promise<void> {
    setUrl((await act(() => shareExperiment(experimentId)))?.url);
  }

  function revoke(): void {
    act(async () => {
      const result = await unshareExperiment(experimentId);
      if (result.ok) setUrl(undefined);
      return result;
    });
  }

  return (
    <>
      <Button onClick={() => setOpen(true)}>
        <Share2 /> {url ? "Shared" : "Share"}
      </Button>
      {open && (
        <Dialog
          title="Share this experiment"
          description="Anyone with the link can read it, live if it is still going, until you revoke it."
          onClose={() => setOpen(false)}
        >
          <div className="flex flex-col gap-3">
            <ul className="list-disc pl-4 text-muted marker:text-faint">
              <li>
                It shows the results, the cases' questions, the edits that were tested and every
                run.
              </li>
              <li>
                Key-shaped text is masked. Your keys and your tools' code are never part of it.
              </li>
            </ul>
            {error && <Callout tone="failure">{error}</Callout>}
            {url ? (
              <>
                <LinkRow url={url} onRevoke={revoke} />
                <LoopbackNote url={url} />
              </>
            ) : (
              <Button
                variant="primary"
                data-autofocus
                className="self-end"
                disabled={busy}
                onClick={create}
              >
                <Link2 /> Create link
              </Button>
            )}
          </div>
        </Dialog>
      )}
    </>
  );
}
