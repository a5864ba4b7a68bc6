"use client";

import clsx from "clsx";
import { ListChecks, RotateCw, Square } from "lucide-react";
import { lazy, type ReactNode, Suspense, use } from "react";
import { useUrlState } from "@/components/browser/use-url-state";
import { hasEditedSystem } from "@/components/project/project-changes";
import { useProject } from "@/components/project/store";
import { hasUntriedEdits } from "@/components/project/untried-edits";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass, IconButton } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Link } from "@/components/ui/navigation";
import { fitsAgent } from "@/lib/domain/agent-cases";
import type { ExperimentView } from "@/lib/domain/experiment-results";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import {
  gradingCaveat,
  MATCHER_CAVEAT,
  passingText,
} from "@/lib/experiments/results/verdict-words";
import { canonicalJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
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

/** What is behind the count: the cases that changed, and the verdict with its caveats. */
function Result({ view, isStale }: { view: ExperimentView; isStale: boolean }): ReactNode {
  const [, setUrlState] = useUrlState();
  const { arms, comparisons } = view.results;
  const [comparison] = comparisons;
  const hasChanges = comparison && comparison.fixed.length + comparison.regressed.length > 0;
  const isJudged = Boolean(view.plan.arms[1]?.variant.edits.length || hasChanges);
  const isMatcher = !view.plan.agent && view.plan.arms[0]?.model.provider === "builtin";
  const failing = arms[0]?.cases.failed ?? 0;
  const words = isJudged
    ? [
        view.plan.arms[1]?.variant.edits.length === 0 && "Against the last run of the cases.",
        comparison?.words,
      ]
    : [gradingCaveat(arms), isMatcher && MATCHER_CAVEAT];
  return (
    <>
      {!isStale && (
        <>
          <p className="wrap-anywhere text-pretty text-muted text-xs empty:hidden">
            {words.filter(Boolean).join(" ")}
          </p>
          <CachedAnswers key={view.id} view={view} />
        </>
      )}
      <div className={clsx("flex flex-wrap gap-1.5", !isJudged && "*:disabled:hidden")}>
        {comparison ? (
          <ChangeCounts
            size="sm"
            view={view}
            comparison={comparison}
            onOpen={(show) => setUrlState({ show })}
          />
        ) : (
          <Button
            size="sm"
            disabled={failing === 0}
            onClick={() => setUrlState({ show: "failing" })}
          >
            {failing.toLocaleString("en")} failing
          </Button>
        )}
      </div>
    </>
  );
}

/** Below the selected tool: where the work stands, and the one step that comes next. */
export function NextStep({ onApply }: { onApply: () => void }): ReactNode {
  const rerun = use(RerunContext);
  const projectId = useProject((state) => state.projectId);
  const project = useProject((state) => state.project);
  const isUntried = useProject(hasUntriedEdits);
  const isBesideTool = useProject(({ pane }) => pane === "tool");
  const [query] = useUrlState();
  if (!rerun) return null;

  const { view, busy, error } = rerun;
  const edits = activeVariant(project).edits.length + Number(hasEditedSystem(project));
  const cases = project.cases.length;
  const done = view?.status === "completed" && cases > 0 ? view : undefined;
  const isStale = done !== undefined && isOutdated(done, project, rerun.ran);
  const isFresh = done !== undefined && !isStale && !busy;
  const passing = done && passingText(done.results);
  const comparison = isFresh ? done.results.comparisons[0] : undefined;
  const helps = comparison !== undefined && comparison.gain > 0;
  const hasFailures = isFresh && (done.results.arms.at(-1)?.cases.failed ?? 0) > 0;
  const needsCases = cases === 0 || (helps && comparison.verdict === "inconclusive");
  const linkTo = (page: string, label: string, isNext: boolean): ReactNode => (
    <Link
      href={`/p/${projectId}/${page}`}
      className={buttonClass({ variant: isNext ? "primary" : "secondary" })}
    >
      {label}
    </Link>
  );

  function invitation(): string {
    const made = plural(edits, "edit");
    if (cases === 0) return edits > 0 ? `${made}, not proven yet` : "No cases yet";
    return edits > 0 ? `${made} to test on ${plural(cases, "case")}` : plural(cases, "case");
  }

  return (
    <section
      aria-label="Next step"
      className={clsx(
        "flex max-h-[45dvh] flex-col gap-1.5 overflow-y-auto border-t bg-canvas py-3 pr-2 pl-4",
        // On a narrow screen it leaves the room to the other panels, unless it has a step for them.
        !isBesideTool && (edits === 0 || isFresh) && "max-panes:not-has-[dialog[open]]:hidden",
      )}
    >
      <div className="flex min-h-8.5 flex-wrap items-center gap-1.5">
        <p role="status" className="grow basis-36 text-muted">
          {passing ? (
            <>
              <span className="font-medium text-ink">{passing.count}</span>
              {passing.rest} {done?.plan.agent && <Badge>your agent</Badge>}{" "}
              {isStale && !busy && <Badge tone="wait">out of date</Badge>}
            </>
          ) : (
            invitation()
          )}
        </p>
        <div className="ml-auto flex flex-wrap justify-end gap-1.5">
          {view?.status === "running" ? (
            <Button onClick={rerun.stop}>
              <Square /> Stop
            </Button>
          ) : isFresh ? (
            <IconButton label="Run the cases again" onClick={rerun.start}>
              <RotateCw />
            </IconButton>
          ) : (
            cases > 0 && (
              <Button
                variant={edits > 0 && !isUntried ? "primary" : "secondary"}
                disabled={busy}
                onClick={rerun.start}
              >
                <ListChecks /> {edits > 0 ? "Prove it" : "Run cases"}
              </Button>
            )
          )}
          {cases === 0 && <Button onClick={rerun.draft}>Draft cases</Button>}
          {needsCases && linkTo("cases", "Add cases", cases === 0 && edits > 0 && !isUntried)}
          {hasFailures && !helps && linkTo("experiments", "Find fixes", true)}
          {edits > 0 && (
            <Button variant={helps ? "primary" : "secondary"} onClick={onApply}>
              Apply to source…
            </Button>
          )}
        </div>
      </div>
      <ErrorCallout error={error} />
      {view && <ProgressLine view={view} />}
      {done && <Result view={done} isStale={isStale} />}
      <Suspense>{view && query.get("show") && <RerunCasesDialog view={view} />}</Suspense>
    </section>
  );
}
