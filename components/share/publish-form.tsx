import { Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { publishShare } from "@/app/actions/shares";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Input } from "@/components/ui/input";
import { settled } from "@/components/ui/request";
import type { ShareOptions } from "@/lib/domain/share";
import type { Result } from "@/lib/utils/result";
import { LinkRow } from "./link-row";
import { Way } from "./way";

export function PublishForm({
  runId,
  options,
}: {
  runId: string;
  options: ShareOptions;
}): ReactNode {
  const [address, setAddress] = useState<string>(localStorage.teamAddress ?? "");
  const [accessToken, setAccessToken] = useState("");
  const [busy, setBusy] = useState(false);
  const [result, setResult] = useState<Result<{ url: string }>>();

  async function publish(): Promise<void> {
    setBusy(true);
    const published = await settled(publishShare(runId, options, { address, accessToken }));
    if (published.ok) {
      localStorage.teamAddress = address;
      setAccessToken("");
    }
    setResult(published);
    setBusy(false);
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        publish();
      }}
    >
      <Way
        title="On your team's Whetstone"
        hint="Sends a copy there, and gives you its link."
        action={
          <Button type="submit" disabled={busy || address.trim() === ""}>
            <Upload />
            Publish
          </Button>
        }
      >
        <div className="grid grid-cols-[3fr_2fr] gap-1.5">
          <Input
            aria-label="Team's address"
            placeholder="https://whetstone.example.com"
            value={address}
            onChange={({ target }) => setAddress(target.value)}
          />
          <Input
            type="password"
            aria-label="Access token"
            placeholder={address === localStorage.teamAddress ? "Saved token" : "Access token"}
            value={accessToken}
            onChange={({ target }) => setAccessToken(target.value)}
          />
        </div>
        {result?.ok === false && <Callout tone="failure">{result.error}</Callout>}
        {result?.ok && <LinkRow url={result.value.url} />}
      </Way>
    </form>
  );
}
