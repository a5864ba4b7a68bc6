import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { download } from "@/components/ui/download";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";
import { useRequest } from "@/components/ui/use-request";
import type { ShareContents } from "@/lib/domain/share";
import { LOOPBACK } from "./link-row";
import { PublishForm } from "./publish-form";
import { ServerLinks } from "./server-links";
import { SharePreview } from "./share-preview";
import { Way } from "./way";

const CHOICES: { key: keyof ShareContents; label: string; on?: string; off: string }[] = [
  {
    key: "includeSystem",
    label: "Include the system prompt",
    off: "Requests show only their tools and settings.",
  },
  {
    key: "includeResults",
    label: "Include results",
    off: "Logs and the replies that follow a result go too. Arguments stay, even those copied from a result.",
  },
  {
    key: "includeSource",
    label: "Include source",
    on: "Readers get your tools' code with any data in it, and a fork runs it.",
    off: "Without it, a fork answers with mocks.",
  },
];

const DAYS = { 0: "When revoked", 1: "After a day", 7: "After a week", 30: "After 30 days" };

type Props = { runId: string; onClose: () => void };

export default function ShareDialog({ runId, onClose }: Props): ReactNode {
  const [contents, setContents] = useState<ShareContents>({
    includeSystem: true,
    includeResults: true,
    includeSource: false,
  });
  const [days, setDays] = useState("0");
  const options = { ...contents, expiresInDays: Number(days) || undefined };
  const page = useRequest<{ name: string; text: string }>(`/api/runs/${runId}/page-file`, contents);
  // The last file stays while the next loads, and may hold what has just been left out.
  const file = page.loading ? undefined : page.value;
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
            <Field inline label="Links expire">
              <Select value={days} onChange={({ target }) => setDays(target.value)}>
                {Object.entries(DAYS).map(([value, label]) => (
                  <option key={value} value={value}>
                    {label}
                  </option>
                ))}
              </Select>
            </Field>
          </div>
          {!isLocal && links}
          <Way
            title="As a file"
            hint="One page that opens offline, and imports into any Whetstone."
            action={
              <Button
                variant={isLocal ? "primary" : "secondary"}
                disabled={!file}
                onClick={() => file && download(file.name, file.text, "text/html")}
              >
                <Download />
                Download HTML
              </Button>
            }
          >
            {page.error && <Callout tone="failure">{page.error}</Callout>}
          </Way>
          <PublishForm runId={runId} options={options} />
          {isLocal && links}
        </div>
        <SharePreview html={file?.text} loading={page.loading} />
      </div>
    </Dialog>
  );
}
