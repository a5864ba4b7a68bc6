import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import type { ShareOptions } from "@/lib/domain/share-link";
import { LinkList } from "./link-list";
import { ShareMethod } from "./share-method";
import { useLinks } from "./use-links";

type Props = { runId: string; options: ShareOptions; isLocal: boolean };

export function ServerLinks({ runId, options, isLocal }: Props): ReactNode {
  const links = useLinks(runId, "run");
  // A server that knows its public address gives whole URLs, however we reach it.
  const opensOnlyHere = isLocal && !links.links?.[0]?.url.startsWith("http");
  return (
    <ShareMethod
      title="As a link to this server"
      hint={
        opensOnlyHere
          ? "It opens only on this computer: a colleague cannot reach your localhost."
          : "Anyone with the link can read the run, live if it is still going."
      }
      action={
        <Button
          variant={isLocal ? "secondary" : "primary"}
          onClick={() => links.change(() => api.shares.create({ runId, ...options }))}
        >
          <Link2 />
          Create link
        </Button>
      }
    >
      <LinkList of={links} />
    </ShareMethod>
  );
}
