import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { LocalTime } from "@/components/ui/local-time";
import type { ShareLink } from "@/lib/domain/share-link";
import { LinkRow } from "./link-row";
import type { Links } from "./use-links";

const KINDS: Record<ShareLink["kind"], string> = {
  run: "Run",
  experiment: "Experiment",
  published: "Published copy",
};

function contentsOf({ includeSource, includeSystem, includeResults }: ShareLink): string {
  const source = includeSource ? "with source" : "no source";
  return [source, includeSystem ? [] : "no system prompt", includeResults ? [] : "no results"]
    .flat()
    .join(", ");
}

type Props = { of: Links; withTitles?: boolean };

export function LinkList({ of: { links = [], error, revoke }, withTitles }: Props): ReactNode {
  return (
    <>
      <ErrorCallout error={error} />
      {links.length > 0 && (
        <ul aria-label="Links" className="flex flex-col gap-3">
          {links.map((link) => (
            <li key={link.token} className="flex flex-col gap-1">
              {withTitles && (
                <p className="flex items-center gap-2">
                  <Badge tone="neutral">{KINDS[link.kind]}</Badge>
                  <span className="truncate font-medium">{link.title}</span>
                </p>
              )}
              <LinkRow url={link.url} onRevoke={() => revoke(link.token)} />
              <p className="text-faint text-xs">
                <LocalTime at={link.createdAt} /> · {contentsOf(link)}
                {link.expiresAt && (
                  <>
                    {" · until "}
                    <LocalTime at={link.expiresAt} />
                  </>
                )}
              </p>
              {link.isLocked && (
                <Callout tone="failure">
                  This link does not open. The server's secret key has changed, so the link cannot
                  tell which keys to hide. Restore that secret key, or make a new link.
                </Callout>
              )}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
