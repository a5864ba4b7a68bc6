"use client";

import type { ReactNode } from "react";
import { LinkList } from "./link-list";
import { useLinks } from "./use-links";

export function AllLinks(): ReactNode {
  const all = useLinks();
  return (
    <section className="mt-4 flex flex-col gap-4">
      <div>
        <h2 className="font-semibold text-lg">Shared links</h2>
        <p className="mt-1 max-w-prose text-muted">
          {all.links?.length === 0
            ? "There are no links. To make one, choose Share above a run or an experiment."
            : "Anyone who has one of these links and can reach its server can read what it opens."}
        </p>
      </div>
      <LinkList withTitles of={all} />
    </section>
  );
}
