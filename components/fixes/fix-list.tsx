import { useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { queries } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { InlineCode } from "@/components/ui/inline-code";
import { Link } from "@/components/ui/navigation";
import { Section } from "@/components/ui/section";
import { Spinner } from "@/components/ui/spinner";
import type { Fix } from "@/lib/domain/insights";
import { plural } from "@/lib/utils/phrases";

const CauseRunsDialog = lazy(() => import("./cause-runs-dialog"));

const SHOWN_AT_FIRST = 5;
const POLL_MS = 100;
const ACTIONS = {
  describe: "Edit the description",
  source: "Open the source",
  run: "Open its settings",
};

type Props = {
  projectId: string;
  /** The filters of Insights, as a query string. */
  scope: string;
  hint: string;
  /** Called when the user follows a link, with the tool's tab if it leads to one. */
  onLeave?: (place: Fix["place"]) => void;
};

export function FixList({ projectId, scope, hint, onLeave }: Props): ReactNode {
  const { data, error } = useQuery(
    queries.insights.fixes.queryOptions({
      input: { ...Object.fromEntries(new URLSearchParams(scope)), projectId },
      refetchInterval: ({ state }) => (state.data?.unexamined ? POLL_MS : false),
    }),
  );
  const [showsAll, setShowsAll] = useState(false);
  const [openedId, setOpenedId] = useState<string>();
  const { fixes = [], unexamined = 0 } = data ?? {};
  const shown = showsAll ? fixes : fixes.slice(0, SHOWN_AT_FIRST);
  const opened = fixes.find(({ id }) => id === openedId);
  function urlOf({ place, runId }: Fix): string {
    const query = {
      ...(runId && { run: runId }),
      ...(place && { tool: place.toolId, tab: place.tab }),
    };
    return `/p/${projectId}?${new URLSearchParams(query)}`;
  }
  return (
    <Section title="Fix first" hint={hint}>
      <ErrorCallout error={error?.message} />
      {!error && (!data || unexamined > 0) && (
        <p className="flex items-center gap-2 text-muted text-xs">
          <Spinner label="Examining" />
          {unexamined > 0
            ? `${plural(unexamined, "run")} still to examine. The counts will rise.`
            : "Examining the runs…"}
        </p>
      )}
      {data && unexamined + fixes.length === 0 && (
        <Callout tone="success">No run failed in a way that points to a fix.</Callout>
      )}
      {fixes.length > 0 && (
        <ol className="divide-y rounded-lg border">
          {shown.map((fix, index) => (
            <li key={fix.id} className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-3 py-2">
              <div className="flex min-w-0 grow basis-80 gap-3">
                <span className="text-faint tabular-nums">{index + 1}</span>
                <div className="wrap-anywhere min-w-0">
                  <p className="font-medium">
                    <InlineCode text={fix.title} />{" "}
                    {fix.heuristic && (
                      <Badge title="This is based on a guess, and may be wrong.">heuristic</Badge>
                    )}
                  </p>
                  <p className="text-muted text-xs">
                    <InlineCode text={fix.advice} />
                  </p>
                </div>
              </div>
              <button
                type="button"
                className="link ml-auto tabular-nums"
                onClick={() => setOpenedId(fix.id)}
              >
                {plural(fix.runs, "run")}
              </button>
              <Link
                href={urlOf(fix)}
                className={`${buttonClass()} w-38`}
                onClick={() => onLeave?.(fix.place)}
              >
                {fix.place ? ACTIONS[fix.place.tab] : "Open a run"}
              </Link>
            </li>
          ))}
        </ol>
      )}
      {shown.length < fixes.length && (
        <Button size="sm" variant="ghost" className="self-start" onClick={() => setShowsAll(true)}>
          Show {fixes.length - shown.length} more
        </Button>
      )}
      <Suspense>
        {opened && (
          <CauseRunsDialog
            projectId={projectId}
            scope={scope}
            fix={opened}
            onLeave={() => onLeave?.(undefined)}
            onClose={() => setOpenedId(undefined)}
          />
        )}
      </Suspense>
    </Section>
  );
}
