import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Input } from "@/components/ui/input";

export const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

export function LinkRow({ url, onRevoke }: { url: string; onRevoke: () => void }): ReactNode {
  const { href } = new URL(url, location.origin);
  return (
    <div className="flex gap-1.5">
      <Input
        readOnly
        aria-label="Link"
        value={href}
        onFocus={({ target }) => target.select()}
        className="w-0 grow font-mono text-xs"
      />
      <CopyButton text={href}>Copy</CopyButton>
      <Button variant="danger" onClick={onRevoke}>
        Revoke
      </Button>
    </div>
  );
}

export function LoopbackNote({ url }: { url: string }): ReactNode {
  if (!LOOPBACK.test(new URL(url, location.origin).hostname)) return null;
  return (
    <p className="text-faint text-xs">
      This address opens only on this computer. To reach others, serve Whetstone where they can see
      it and set <code>WHETSTONE_PUBLIC_URL</code>.
    </p>
  );
}
