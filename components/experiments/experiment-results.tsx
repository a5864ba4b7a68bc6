import { lazy, type ReactNode, Suspense, useRef } from "react";
import { useUrlState } from "@/components/browser/use-url-state";
import { Select } from "@/components/ui/input";
import { Page } from "@/components/ui/page";
import { Section } from "@/components/ui/section";
import type { CaseChange, Comparison, ExperimentView } from "@/lib/domain/experiment-results";
import { cachedAnswers } from "@/lib/experiments/results/verdict-words";
import { modelLabel } from "@/lib/models/providers";
import { listed, plural } from "@/lib/utils/phrases";
import { ArmTable } from "./arm-table";
import { type Focus, focusOf } from "./arms";
import { CaseResults } from "./case-results";
import { ChangeCounts } from "./change-counts";
import { Confusions } from "./confusions";
import { FailureTable } from "./failure-table";
import { JobHeading } from "./job-heading";
import { budgetText, ProgressLine, spentText } from "./progress-line";
import type { ExperimentReader } from "./reader";
import { isStudy, StudyResults } from "./studies/study-results";
import { useTrialsQuery } from "./use-trials-query";
import { VerdictCard } from "./verdict-card";

const TrialsDialog = lazy(() => import("./trials-dialog"));

function factsOf({ plan, results, progress }: ExperimentView): (string | false)[] {
  const byModel = results.cases.filter(({ labelledBy }) => labelledBy === "model").length;
  const cached = cachedAnswers(results);
  const share = byModel === results.cases.length ? "" : `${byModel.toLocaleString("en")} `;
  return [
    plural(results.cases.length, "case") + (byModel > 0 ? ` (${share}model-labelled)` : ""),
    plan.repeats > 1 && `${plan.repeats} repeats`,
    !!plan.agent && "your agent",
    listed([...new Set(plan.arms.map(({ model }) => modelLabel(model)))]),
    plan.firstStep && "first reply only",
    plan.arms.some(({ faults }) => faults.length > 0) && "injected faults",
    plan.allowWrites && "real writes",
    spentText(progress),
    cached > 0 && plural(cached, "cached answer"),
    budgetText(plan.budget),
  ];
}

function casesHint({ pair }: Focus, total: number): string {
  const arm = pair.at(-1);
  const passed = (arm?.cases.passed ?? 0).toLocaleString("en");
  const ran = total - (arm?.cases["not-run"] ?? 0);
  return `In “${arm?.label}”, ${passed} of ${plural(ran, "case")} ${ran < total ? "that ran " : ""}passed. Each opens its runs.`;
}

type Props = {
  view: ExperimentView;
  reader: ExperimentReader;
  error?: string;
  /** The rest is for the owner. A link's reader gets none of it. */
  controls?: ReactNode;
  nextStep?: (comparison: Comparison) => ReactNode;
  onEdit?: (toolId: string) => void;
};

export function ExperimentResults({
  view,
  reader,
  error,
  controls,
  nextStep,
  onEdit,
}: Props): ReactNode {
  const [query, setUrlState] = useUrlState();
  const trials = useTrialsQuery();
  const casesAnchor = useRef<HTMLDivElement>(null);
  const { comparisons, cases } = view.results;
  // A study of guards or of toolset size has no baseline: its chart is the result.
  const verdicts = isStudy(view.kind) && view.kind !== "models" ? [] : comparisons;
  const focus = focusOf(view, query.get("focus"));

  function showCases({ arm }: Comparison, show: CaseChange): void {
    setUrlState({ focus: arm, show });
    casesAnchor.current?.scrollIntoView();
  }

  return (
    <Page className="gap-7 pb-12 sm:pb-16">
      <div className="flex flex-col gap-3">
        <JobHeading
          name={view.name}
          status={view.status}
          createdAt={view.createdAt}
          facts={factsOf(view)}
          error={error}
          controls={controls}
        />
        <ProgressLine view={view} />
        <StudyResults view={view} onOpen={trials.open} />
        {verdicts.map((comparison) => (
          <VerdictCard key={comparison.arm} view={view} comparison={comparison}>
            <ChangeCounts
              view={view}
              comparison={comparison}
              onOpen={(change) => showCases(comparison, change)}
            />
            {nextStep?.(comparison)}
          </VerdictCard>
        ))}
      </div>
      <ArmTable view={view} />
      {comparisons.length > 1 && (
        <Select
          aria-label="Comparison in detail"
          className="-mb-3 self-start max-w-full"
          value={focus.comparison?.arm}
          onChange={({ target }) => setUrlState({ focus: target.value, matrix: undefined })}
        >
          {comparisons.map(({ arm, baseline }) => (
            <option key={arm} value={arm}>
              In detail: {view.plan.arms[arm]?.label} against {view.plan.arms[baseline]?.label}
            </option>
          ))}
        </Select>
      )}
      <FailureTable arms={focus.pair} onOpen={trials.open} />
      <Confusions arms={focus.pair} onOpen={trials.open} onEdit={onEdit} />
      <div ref={casesAnchor} className="scroll-mt-4">
        <Section title="Cases" hint={casesHint(focus, cases.length)}>
          <CaseResults
            cases={cases}
            focus={focus}
            show={query.get("show")}
            onShow={(show) => setUrlState({ show })}
            onOpen={trials.open}
          />
        </Section>
      </div>
      <Suspense>
        {trials.filter && (
          <TrialsDialog
            key={Object.entries(trials.filter).join()}
            view={view}
            reader={reader}
            filter={trials.filter}
            onEdit={onEdit}
            onClose={trials.close}
          />
        )}
      </Suspense>
    </Page>
  );
}
