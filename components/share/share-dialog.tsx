import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useOperation } from "@/components/api/use-operation";
import { download } from "@/components/browser/download";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import type { ShareContents } from "@/lib/domain/share-link";
import { ExpiryField } from "./expiry-field";
import { LOOPBACK } from "./link-row";
import { fetchPageFile } from "./page-file";
import { PublishForm } from "./publish-form";
import { ServerLinks } from "./server-links";
import { ShareMethod } from "./share-method";
import { SharePreview } from "./share-preview";

const CHOICES: { key: keyof ShareContents; label: string; on?: string; off: string }[] = [
  {
    key: "includeSystem",
    label: "Include the system prompt",
    off: "Quotations of it are hidden, and requests show only their tools and settings.",
  },
  {
    key: "includeResults",
    label: "Include results",
    off: "Logs and the replies that follow a result are left out too. Arguments stay, even those copied from a result.",
  },
  {
    key: "includeSource",
    label: "Include source",
    on: "Readers get your tools' code with any data in it, and a fork runs it.",
    off: "Without it, a fork answers with mocks.",
  },
];

type Props = { runId: string; onClose: () => void };

export default function ShareDialog({ runId, onClose }: Props): ReactNode {
  const [contents, setContents] = useState<ShareContents>({
    includeSystem: true,
    includeResults: true,
    includeSource: false,
  });
  const [days, setDays] = useState<number>();
  const options = { ...contents, expiresInDays: days };
  const { run, busy, error } = useOperation();

  async function downloadPage(): Promise<void> {
    // Fetched again, because the run may have continued after the preview was made.
    const file = await run(() => fetchPageFile(runId, contents));
    if (file) download(file.name, file, "text/html");
  }

  const isLocal = LOOPBACK.test(location.hostname);
  const links = <ServerLinks runId={runId} options={options} isLocal={isLocal} />;

  return (
    <Dialog
      size="xl"
      title="Share this run"
      description="The conversation up to this run. Your keys and other runs are never part of it, and key-shaped text is masked."
      onClose={onClose}
    >
      <div className="grid gap-4 panes:grid-cols-[23rem_minmax(0,1fr)]">
        <div className="flex min-w-0 flex-col gap-3">
          <div className="flex flex-col gap-1.5">
            {CHOICES.map(({ key, label, on, off }) => (
              <div key={key}>
                <Checkbox
                  label={label}
                  checked={contents[key]}
                  onChange={(checked) => setContents({ ...contents, [key]: checked })}
                />
                <p className="pl-5.5 text-faint text-xs">{contents[key] ? on : off}</p>
              </div>
            ))}
            <ExpiryField days={days} onChange={setDays} />
          </div>
          {!isLocal && links}
          <ShareMethod
            title="As a file"
            hint="One page that opens offline, and imports into any Whetstone."
            action={
              <Button
                variant={isLocal ? "primary" : "secondary"}
                disabled={busy}
                onClick={downloadPage}
              >
                <Download />
                Download HTML
              </Button>
            }
          >
            <ErrorCallout error={error} />
          </ShareMethod>
          <PublishForm runId={runId} options={options} />
          {isLocal && links}
        </div>
        <SharePreview runId={runId} contents={contents} />
      </div>
    </Dialog>
  );
}
