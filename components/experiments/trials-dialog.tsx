import clsx from "clsx";
import { Check, CircleDashed, Unplug, X } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { request } from "@/components/api/request";
import { useRequest } from "@/components/api/use-request";
import { useUrlState } from "@/components/browser/use-url-state";
import { expectedText } from "@/components/cases/case-text";
import { RunViewer } from "@/components/timeline/run-viewer";
import type { ViewerActions } from "@/components/timeline/viewer-actions";
import { moveFocus } from "@/components/ui/arrow-keys";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { InlineCode } from "@/components/ui/inline-code";
import { Spinner } from "@/components/ui/spinner";
import type { ExperimentView, Grade, Trial, TrialOutcome } from "@/lib/domain/experiment-results";
import { trialOutcome } from "@/lib/domain/passing";
import type { RunView } from "@/lib/domain/run";
import { standInWords } from "@/lib/experiments/results/verdict-words";
import { plural } from "@/lib/utils/phrases";
import { KIND_LABELS } from "./failure-table";
import type { Routes } from "./routes";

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
  if (!grade.failure) return OUTCOME_LOOKS[trialOutcome(grade)].label;
  return KIND_LABELS[grade.failure] + (grade.recovered ? ", then recovered" : "");
}

function titleOf(filter: URLSearchParams): string {
  if (filter.has("called"))
    return `Expected ${filter.get("expected")}, called ${filter.get("called")}`;
  return (
    Object.entries(KIND_LABELS).find(([kind]) => kind === filter.get("failure"))?.[1] ??
    "Runs of a case"
  );
}

type RunProps = {
  trial: Trial;
  expected: string[];
  routes: Routes;
  onEdit?: (toolId: string) => void;
};

function TrialRun({ trial: { runId, grade }, expected, routes, onEdit }: RunProps): ReactNode {
  const { value, error } = useRequest<RunView[]>(routes.run(runId));
  const actions = useMemo(
    (): ViewerActions => ({
      loadEvent: (id, seq) => request(`${routes.run(id)}/events/${seq}`),
      openTool: onEdit,
    }),
    [routes, onEdit],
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
      >
        <InlineCode
          text={
            grade.reason ?? `The case expects ${expectedText(expected.map((id) => `\`${id}\``))}.`
          }
        />
        {grade.standIns && ` ${standInWords(grade.standIns)}`}
      </Callout>
      {error && (
        <Callout tone="failure" className="m-3">
          {error}
        </Callout>
      )}
      {value ? (
        <RunViewer runs={value} actions={actions} />
      ) : (
        !error && <Spinner className="m-auto" />
      )}
    </section>
  );
}

type Props = Pick<RunProps, "routes" | "onEdit"> & {
  view: ExperimentView;
  /** The filter, as a query. */
  search: string;
  onClose: () => void;
};

export default function TrialsDialog({ view, search, onClose, ...run }: Props): ReactNode {
  const [query, setUrlState] = useUrlState();
  const [listed, setListed] = useState(PAGE_SIZE);
  const { value: trials, error } = useRequest<Trial[]>(`${run.routes.trials}?${search}`);
  const cases = useMemo(() => new Map(view.results.cases.map((each) => [each.id, each])), [view]);
  const chosen =
    trials?.find(({ runId }) => runId === query.get("trial")) ??
    trials?.find(({ grade }) => grade.failure) ??
    trials?.[0];
  const filter = new URLSearchParams(search);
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
        {error && (
          <Callout tone="failure" className="m-auto">
            {error}
          </Callout>
        )}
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
                      {filter.has("caseId") ? armOf(trial) : cases.get(trial.caseId)?.prompt}
                    </span>
                    <span className="block truncate text-faint text-xs">
                      {!filter.has("caseId") && `${armOf(trial)} · `}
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
