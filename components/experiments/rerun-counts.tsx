"use client";

import { ArrowRight, ListChecks, Square } from "lucide-react";
import { lazy, type ReactNode, Suspense, use } from "react";
import { useUrlState } from "@/components/browser/use-url-state";
import { KEYS } from "@/components/keyboard/keys";
import { useProject } from "@/components/project/store";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Kbd } from "@/components/ui/kbd";
import { Link } from "@/components/ui/navigation";
import { fitsAgent } from "@/lib/domain/agent-cases";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import { gradingCaveat, passingText } from "@/lib/experiments/results/verdict-words";
import { canonicalJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { AgentNotice } from "./agent-notice";
import { CachedAnswers } from "./cached-answers";
import { ChangeCounts } from "./change-counts";
import { ProgressLine } from "./progress-line";
import { RerunContext } from "./rerun-provider";

const RerunCasesDialog = lazy(() => import("./rerun-cases-dialog"));

function isOutdated({ plan, results }: ExperimentView, project: Project, ran = project): boolean {
  const arm = plan.arms.at(-1);
  const same =
    canonicalJson([arm?.variant.edits ?? [], arm?.model.id ?? ""]) ===
    canonicalJson([activeVariant(project).edits, project.model.id]);
  const inputs = [
    "sources",
    "cases",
    "system",
    "model",
    "judge",
    "guards",
    "faults",
    "toolSettings",
  ] as const;
  return (
    !same ||
    results.cases.length !==
      project.cases.filter((test) => !plan.agent || fitsAgent(test)).length ||
    inputs.some((field) => project[field] !== ran[field])
  );
}

/** Beside the description box: what the edits do to the cases. */
export function RerunCounts(): ReactNode {
  const rerun = use(RerunContext);
  const projectId = useProject((state) => state.projectId);
  const project = useProject((state) => state.project);
  const [query, setUrlState] = useUrlState();
  if (!rerun) return null;
  if (project.cases.length === 0) {
    return (
      <p className="text-faint text-xs">
        <Link href={`/p/${projectId}/cases`} className="link">
          Add cases
        </Link>{" "}
        or{" "}
        <button type="button" className="link" onClick={rerun.draft}>
          Draft cases
        </button>{" "}
        to see what an edit fixes and what it breaks.
      </p>
    );
  }
  const { view, busy, error } = rerun;
  const comparison = view?.results.comparisons[0];
  const isDone = view?.status === "completed";
  const passing = view && passingText(view.results);
  const caveat = view && gradingCaveat(view.results.arms);
  const hasEdits = activeVariant(project).edits.length > 0;

  return (
    <section aria-label="Cases" className="flex flex-col gap-2 rounded-lg border bg-canvas p-2.5">
      <div className="flex flex-wrap items-center gap-2">
        <p role="status" className="grow basis-36 text-muted">
          {isDone ? (
            <>
              <span className="font-medium text-ink">{passing?.count}</span>
              {passing?.rest}{" "}
              {!busy && isOutdated(view, project, rerun.ran) && (
                <Badge tone="wait">out of date</Badge>
              )}
            </>
          ) : (
            `Check ${hasEdits ? "your edits" : "the tools"} on ${plural(project.cases.length, "case")}.`
          )}
        </p>
        {view?.status === "running" ? (
          <Button onClick={rerun.stop}>
            <Square /> Stop
          </Button>
        ) : (
          <Button disabled={busy} onClick={rerun.start}>
            <ListChecks /> {view ? "Rerun cases" : "Run cases"}{" "}
            <span className="contents @max-md:hidden">
              <Kbd>{KEYS.runCases}</Kbd>
            </span>
          </Button>
        )}
      </div>
      <AgentNotice isBrief />
      <ErrorCallout error={error} />
      {view && <ProgressLine view={view} />}
      {isDone && <CachedAnswers key={view.id} view={view} />}
      {caveat && <p className="wrap-anywhere text-wait text-xs">{caveat}</p>}
      {view && comparison && comparison.cases > 0 && (
        <>
          <div className="flex flex-wrap gap-1.5">
            <ChangeCounts
              size="sm"
              comparison={comparison}
              onOpen={(show) => setUrlState({ show })}
            />
          </div>
          <div className="flex items-center gap-2">
            <p className="grow text-faint text-xs">
              Against “{view.plan.arms[0]?.label}”
              {view.plan.agent
                ? ", on your agent"
                : view.plan.arms[1]?.model.provider === "builtin" && ", by keyword match"}
              . A verdict takes an experiment.
            </p>
            {hasEdits && (
              <Link
                href={`/p/${projectId}/experiments`}
                className={buttonClass({
                  variant: isDone && comparison.gain > 0 ? "primary" : "secondary",
                })}
              >
                Prove it <ArrowRight />
              </Link>
            )}
          </div>
        </>
      )}
      <Suspense>{view && query.get("show") && <RerunCasesDialog view={view} />}</Suspense>
    </section>
  );
}
