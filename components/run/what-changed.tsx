import { ArrowRight, GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";
import { useProject } from "@/components/project/store";
import { Link } from "@/components/ui/navigation";
import type { RunView } from "@/lib/domain/run";
import { compareCalls } from "@/lib/trace/compare/compare-calls";
import { compareUrl } from "./compare-url";

const MOST_NAMES = 6;
const SAME_CALLS = {
  arguments: "The same tools as before, with other arguments.",
  ending: "The same calls as before, but the run ended differently.",
  results: "The same calls as before, with different results.",
  steps: "The same calls as before, reached by different steps.",
  answer: "The same calls and results as before, and a different answer.",
  nothing: "No change: the same calls, results, answer and ending as before.",
};

function Names({ names, className }: { names: string[]; className: string }): ReactNode {
  const more = names.length - MOST_NAMES;
  return (
    <span className={className}>
      <code>{names.slice(0, MOST_NAMES).join(", ")}</code>
      {more > 0 && ` and ${more} more`}
      {names.length === 0 && "no call"}
    </span>
  );
}

/** Says how the new run of a question differs from the previous one. */
export function WhatChanged({ before, now }: { before: RunView; now: RunView }): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const { differs, ...names } = compareCalls(before.events, now.events);
  const link = (
    <Link href={compareUrl(projectId, before.id, now.id)} className="link ml-auto shrink-0">
      Side by side
    </Link>
  );
  if (differs !== "calls") {
    return (
      <p role="status" className="flex gap-2 rounded-md bg-hover px-2.5 py-1.5 text-muted text-xs">
        <GitCompareArrows className="mt-0.5" />
        {SAME_CALLS[differs]}
        {link}
      </p>
    );
  }
  return (
    <p
      role="status"
      className="wrap-anywhere flex flex-wrap items-center gap-x-2 rounded-md bg-accent-soft px-2.5 py-1.5 text-muted text-xs"
    >
      <span>
        Before: <Names names={names.before} className="text-ink" />
      </span>{" "}
      <ArrowRight className="text-accent" />
      <span>
        Now: <Names names={names.now} className="font-semibold text-accent" />
      </span>
      {link}
    </p>
  );
}
