import clsx from "clsx";
import { type ReactNode, useMemo, useState } from "react";
import { CodeBlock } from "@/components/code/code-block";
import { Badge, type Tone } from "@/components/ui/badge";
import { Disclosure } from "@/components/ui/disclosure";
import { Segmented } from "@/components/ui/segmented";
import type { GateReport, ReportedCase, ReportedCombination } from "@/lib/domain/gate-report";
import type { PackedConversation } from "@/lib/domain/run-file";
import { turnsAmong } from "@/lib/trace/turns-among";
import { ShareHeader } from "../share-header";
import { OfflineConversation } from "./offline-run";

/** In the order in which cases are listed. */
const LOOKS: Record<ReportedCase["status"], [label: string, tone: Tone]> = {
  regressed: ["Regressed", "failure"],
  outage: ["Outage", "wait"],
  failed: ["Failed", "failure"],
  chance: ["By chance", "wait"],
  fixed: ["Fixed", "success"],
  unmeasured: ["Not measured", "neutral"],
  "not-run": ["Not run", "neutral"],
  passed: ["Passed", "neutral"],
};

function worstFirst(cases: ReportedCase[]): ReportedCase[] {
  return Object.keys(LOOKS).flatMap((status) => cases.filter((test) => test.status === status));
}

function CaseRuns({ test, all }: { test: ReportedCase; all: PackedConversation }): ReactNode {
  const { trials } = test;
  const now = trials.filter(({ side }) => side === "after");
  const [runId, setRunId] = useState(
    (now.find(({ outcome }) => outcome === "failed") ?? now[0] ?? trials[0])?.runId ?? "",
  );
  const conversation = useMemo(
    () => ({ ...all, runs: turnsAmong(new Map(all.runs.map((run) => [run.id, run])), runId) }),
    [all, runId],
  );
  const options = trials.map((trial) => {
    const own = trials.filter(({ side }) => side === trial.side);
    const name = trial.side === "before" ? "Before" : "Now";
    const number = own.length > 1 ? ` ${own.indexOf(trial) + 1}` : "";
    const mark = { passed: " ✓", failed: " ✗", outage: "", unmeasured: "" }[trial.outcome];
    return { value: trial.runId, label: name + number + mark };
  });
  return (
    <>
      <div className="flex flex-col gap-2 border-b p-3">
        <p className="break-words text-muted">
          Expected <code>{test.expected.join(", ")}</code>. {test.reason?.replaceAll("`", "")}
        </p>
        {trials.length > 1 && (
          <Segmented label="Run" options={options} value={runId} onChange={setRunId} />
        )}
      </div>
      <OfflineConversation key={runId} conversation={conversation} />
    </>
  );
}

function CaseList(props: {
  combination: ReportedCombination;
  chosen?: ReportedCase;
  onChoose: (test: ReportedCase) => void;
}): ReactNode {
  const { label, passed, passedBefore, errors, notes, cases } = props.combination;
  return (
    <section className="border-t py-3">
      <h2 className="break-words px-3 font-semibold">{label}</h2>
      <p className="break-words px-3 pb-2 text-muted">
        {passed} of {cases.length} pass{passedBefore !== undefined && ` (was ${passedBefore})`}.{" "}
        {[...errors, ...notes].join(" ")}
      </p>
      {worstFirst(cases).map((test, index) => (
        <button
          key={index}
          type="button"
          aria-current={test === props.chosen}
          className="flex h-8 w-full items-center gap-2 px-3 text-left [content-visibility:auto] hover:bg-hover aria-[current=true]:bg-accent-soft"
          onClick={() => props.onChoose(test)}
        >
          <span className="grow truncate">{test.prompt}</span>
          <Badge tone={LOOKS[test.status][1]}>{LOOKS[test.status][0]}</Badge>
        </button>
      ))}
    </section>
  );
}

/** Shows the report of `whetstone eval` with all of its runs, without a server. */
export function OfflineReport(props: { report: GateReport; runs: PackedConversation }): ReactNode {
  const { hasPassed, verdict, baseline, combinations, cost } = props.report;
  const all = useMemo(() => combinations.flatMap(({ cases }) => cases), [combinations]);
  const [chosen, choose] = useState(() => worstFirst(all)[0]);
  return (
    <>
      <ShareHeader title="Results" />
      <main className="flex min-h-0 grow max-md:flex-col">
        <nav
          aria-label="Cases"
          className="shrink-0 overflow-y-auto bg-canvas max-md:max-h-[40dvh] max-md:border-b md:w-96 md:border-r"
        >
          <div className="flex flex-col gap-1 p-3">
            <p className={clsx("font-semibold", hasPassed ? "text-success" : "text-failure")}>
              {verdict}
            </p>
            <p className="text-muted">{cost}</p>
            {baseline && baseline.changes.length > 0 && (
              <Disclosure summary={`What changed since ${baseline.name}`}>
                {baseline.changes.map(({ subject, what, diff }) => (
                  <div key={subject + what + diff} className="flex flex-col gap-1 pt-2">
                    <p>
                      <code>{subject}</code>: {what}
                    </p>
                    {diff && <CodeBlock label={subject} text={diff} className="max-h-64" />}
                  </div>
                ))}
              </Disclosure>
            )}
          </div>
          {combinations.map((each) => (
            <CaseList key={each.label} combination={each} chosen={chosen} onChoose={choose} />
          ))}
        </nav>
        <div className="flex min-h-0 min-w-0 grow flex-col">
          {chosen && <CaseRuns key={all.indexOf(chosen)} test={chosen} all={props.runs} />}
        </div>
      </main>
    </>
  );
}
