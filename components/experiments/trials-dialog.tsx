import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { Check, CircleDashed, Unplug, X } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useUrlState } from "@/components/browser/use-url-state";
import { expectedText } from "@/components/cases/case-text";
import { RunViewer } from "@/components/timeline/run-viewer";
import type { ViewerActions } from "@/components/timeline/viewer-actions";
import { moveFocus } from "@/components/ui/arrow-keys";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { Spinner } from "@/components/ui/spinner";
import type {
  ExperimentView,
  Grade,
  Trial,
  TrialFilter,
  TrialOutcome,
} from "@/lib/domain/experiment-results";
import { trialOutcome } from "@/lib/domain/passing";
import { standInText } from "@/lib/experiments/results/verdict-words";
import { plural } from "@/lib/utils/phrases";
import { resultOf } from "@/lib/utils/result";
import { KIND_LABELS } from "./failure-table";
import type { ExperimentReader } from "./reader";

const PAGE_SIZE = 100;

const OUTCOME_LOOKS: Record<TrialOutcome, { label: string; icon: ReactNode }> = {
  passed: { label: "Passed", icon: <Check className="mt-0.75 text-success" /> },
  unmeasured: {
    label: "Right calls, but a mock answered",
    icon: <CircleDashed className="mt-0.75 text-wait" />,
  },
  failed: { label: "Failed", icon: <X className="mt-0.75 text-failure" /> },
  outage: { label: KIND_LABELS.outage, icon: <Unplug className="mt-0.75 text-wait" /> },
};

function gradeLabel(grade: Grade): string {
  if (grade.cutShort) return "Right so far, but a call was kept from your agent";
  if (grade.unchecked && !grade.failure) return "Right so far, but not all was checked";
  if (grade.judged && trialOutcome(grade) === "passed") return "Passed, model-judged";
  if (grade.callsOnly && !grade.failure) return "Passed on its calls alone";
  if (!grade.failure) return OUTCOME_LOOKS[trialOutcome(grade)].label;
  return KIND_LABELS[grade.failure] + (grade.recovered ? ", then recovered" : "");
}

function titleOf({ expected, called, failure }: TrialFilter): string {
  if (called !== undefined) return `Expected ${expected}, called ${called}`;
  return (failure && KIND_LABELS[failure]) ?? "Runs of a case";
}

type RunProps = {
  trial: Trial;
  expected: string[];
  reader: ExperimentReader;
  onEdit?: (toolId: string) => void;
};

function TrialRun({ trial: { runId, grade }, expected, reader, onEdit }: RunProps): ReactNode {
  const { data: runs, error } = useQuery({
    queryKey: ["trial", runId],
    queryFn: () => reader.run(runId),
  });
  const actions = useMemo(
    (): ViewerActions => ({
      loadEvent: (id, seq) => resultOf(reader.event(id, seq)),
      openTool: onEdit,
    }),
    [reader, onEdit],
  );
  // Of several expected tools, the one that was missed.
  const missed = grade.confusions.find(
    (pair) => pair.called !== pair.expected && expected.includes(pair.expected),
  );
  const toSharpen = missed?.expected ?? expected[0];
  return (
    <section aria-label="Run" className="flex min-h-0 min-w-0 grow flex-col">
      <Callout
        className="mx-3 mt-3"
        tone={trialOutcome(grade) === "passed" ? "success" : "wait"}
        title={gradeLabel(grade)}
        action={
          onEdit &&
          toSharpen &&
          grade.failure && (
            <Button size="sm" onClick={() => onEdit(toSharpen)}>
              Sharpen {toSharpen}
            </Button>
          )
        }
        message={
          grade.reason ?? `The case expects ${expectedText(expected.map((id) => `\`${id}\``))}.`
        }
      >
        {grade.standIns && ` ${standInText(grade.standIns)}`}
        {grade.unchecked && ` ${grade.unchecked}`}
        {grade.judged &&
          !grade.failure &&
          ` ${grade.judged.by} judged that the answer meets the rubric. ${grade.judged.reason}`}
      </Callout>
      <ErrorCallout error={error} className="m-3" />
      {runs ? (
        <RunViewer runs={runs} actions={actions} />
      ) : (
        !error && <Spinner className="m-auto" />
      )}
    </section>
  );
}

type Props = Pick<RunProps, "reader" | "onEdit"> & {
  view: ExperimentView;
  filter: TrialFilter;
  onClose: () => void;
};

export default function TrialsDialog({ view, filter, onClose, ...run }: Props): ReactNode {
  const [query, setUrlState] = useUrlState();
  const [listed, setListed] = useState(PAGE_SIZE);
  const { data: trials, error } = useQuery({
    queryKey: ["trials", run.reader.key, filter],
    queryFn: () => run.reader.trials(filter),
  });
  const cases = useMemo(() => new Map(view.results.cases.map((each) => [each.id, each])), [view]);
  const chosen =
    trials?.find(({ runId }) => runId === query.get("trial")) ??
    trials?.find(({ grade }) => grade.failure) ??
    trials?.[0];
  const isOneCase = filter.caseId !== undefined;
  const { arms, repeats } = view.plan;
  const armOf = ({ arm, repeat }: Trial): string =>
    `${arms[arm]?.label}${repeats > 1 ? `, try ${repeat + 1}` : ""}`;

  return (
    <Dialog
      size="xl"
      title={titleOf(filter)}
      description={plural(trials?.length ?? 0, "run")}
      onClose={onClose}
    >
      <div className="-mx-4 -mb-4 flex h-[min(40rem,84dvh-5.5rem)] border-t max-md:flex-col">
        <ErrorCallout error={error} className="m-auto" />
        {trials && (
          <ul
            aria-label="Runs"
            className="shrink-0 overflow-y-auto bg-canvas p-1.5 max-md:max-h-36 max-md:border-b md:w-72 md:border-r"
            onKeyDown={(event) => moveFocus(event, "vertical")?.click()}
          >
            {trials.slice(0, listed).map((trial) => (
              <li key={trial.runId}>
                <button
                  type="button"
                  aria-current={trial === chosen}
                  className={clsx(
                    "flex w-full gap-2 rounded-md px-2 py-1.5 text-left",
                    trial === chosen ? "bg-accent-soft" : "hover:bg-hover",
                  )}
                  onClick={() => setUrlState({ trial: trial.runId })}
                >
                  {OUTCOME_LOOKS[trialOutcome(trial.grade)].icon}
                  <span className="min-w-0">
                    <span className="line-clamp-2">
                      {isOneCase ? armOf(trial) : cases.get(trial.caseId)?.prompt}
                    </span>
                    <span className="block truncate text-faint text-xs">
                      {!isOneCase && `${armOf(trial)} · `}
                      {gradeLabel(trial.grade)}
                    </span>
                  </span>
                </button>
              </li>
            ))}
            {trials.length > listed && (
              <li className="p-2">
                <Button size="sm" onClick={() => setListed(listed + PAGE_SIZE)}>
                  Show more
                </Button>
              </li>
            )}
          </ul>
        )}
        {chosen && (
          <TrialRun
            key={chosen.runId}
            trial={chosen}
            expected={cases.get(chosen.caseId)?.expected ?? []}
            {...run}
          />
        )}
        {trials?.length === 0 && (
          <p className="m-auto text-muted">None of these runs has ended yet.</p>
        )}
      </div>
    </Dialog>
  );
}
