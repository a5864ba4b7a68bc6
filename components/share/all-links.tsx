"use client";

import type { ReactNode } from "react";
import { revokeShare } from "@/app/actions/shares";
import { Callout } from "@/components/ui/callout";
import { LinkList } from "./link-list";
import { useLinks } from "./use-links";

export function AllLinks(): ReactNode {
  const { links, error, listAfter } = useLinks();
  return (
    <section className="mt-4 flex flex-col gap-4">
      <div>
        <h2 className="font-semibold text-lg">Shared runs</h2>
        <p className="mt-1 max-w-prose text-muted">
          {links?.length === 0
            ? "No run has an open link. Share, above a run, makes one."
            : "Anyone who has one of these links and can reach this server can read that run."}
        </p>
      </div>
      {error && <Callout tone="failure">{error}</Callout>}
      <LinkList
        withQuestions
        links={links ?? []}
        onRevoke={(token) => listAfter(revokeShare(token))}
      />
    </section>
  );
}
