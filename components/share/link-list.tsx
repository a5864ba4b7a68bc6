import type { ReactNode } from "react";
import { LocalTime } from "@/components/ui/local-time";
import type { ShareLink } from "@/lib/domain/share";
import { LinkRow } from "./link-row";

function contentsOf({ includeSource, includeSystem, includeResults }: ShareLink): string {
  const source = includeSource ? "with source" : "no source";
  return [source, includeSystem ? [] : "no system prompt", includeResults ? [] : "no results"]
    .flat()
    .join(", ");
}

type Props = { links: ShareLink[]; onRevoke: (token: string) => void; withQuestions?: boolean };

export function LinkList({ links, onRevoke, withQuestions }: Props): ReactNode {
  if (links.length === 0) return null;
  return (
    <ul aria-label="Links" className="flex flex-col gap-3">
      {links.map((link) => (
        <li key={link.token} className="flex flex-col gap-1">
          {withQuestions && <p className="truncate font-medium">{link.prompt}</p>}
          <LinkRow url={link.url} onRevoke={() => onRevoke(link.token)} />
          <p className="text-faint text-xs">
            <LocalTime at={link.createdAt} /> · {contentsOf(link)}
            {link.expiresAt && (
              <>
                {" · until "}
                <LocalTime at={link.expiresAt} />
              </>
            )}
          </p>
        </li>
      ))}
    </ul>
  );
}
