"use client";

import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import { Spinner } from "./spinner";

type Props = { summary: ReactNode; defaultOpen?: boolean; className?: string; children: ReactNode };

/** Its content is mounted only while it is open, so a lazy child loads on first use. */
export function Disclosure({
  summary,
  defaultOpen = false,
  className,
  children,
}: Props): ReactNode {
  const [open, setOpen] = useState(defaultOpen);
  return (
    <details
      open={open}
      className={className}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary className="eyebrow flex min-h-6 select-none list-none items-center gap-1 rounded hover:text-ink">
        <ChevronRight className={clsx("transition-transform", open && "rotate-90")} />
        {summary}
      </summary>
      <Suspense fallback={<Spinner />}>{open && <div className="pt-1.5">{children}</div>}</Suspense>
    </details>
  );
}
