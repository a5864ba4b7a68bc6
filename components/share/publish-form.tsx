import { Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Input } from "@/components/ui/input";
import type { ShareOptions } from "@/lib/domain/share-link";
import { LinkList } from "./link-list";
import { ShareMethod } from "./share-method";
import { useLinks } from "./use-links";

export function PublishForm({
  runId,
  options,
}: {
  runId: string;
  options: ShareOptions;
}): ReactNode {
  const [address, setAddress] = useState<string>(localStorage.teamAddress ?? "");
  const [accessToken, setAccessToken] = useState("");
  const copies = useLinks(runId, "published");

  async function publish(): Promise<void> {
    const request = { runId, ...options, address, accessToken };
    if (!(await copies.change(() => api.shares.publish(request)))) return;
    localStorage.teamAddress = address;
    setAccessToken("");
  }

  return (
    <Form onSubmit={publish}>
      <ShareMethod
        title="On your team's Whetstone"
        hint="Sends a copy there, and gives you its link."
        action={
          <Button type="submit" disabled={copies.busy || address.trim() === ""}>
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
        <LinkList of={copies} />
      </ShareMethod>
    </Form>
  );
}
