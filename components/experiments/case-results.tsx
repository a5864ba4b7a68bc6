import { Check, CircleDashed, X } from "lucide-react";
import type { ReactNode } from "react";
import { expectedText } from "@/components/cases/case-text";
import { Segmented } from "@/components/ui/segmented";
import { ROW_OPENER, VirtualTable } from "@/components/ui/virtual-table";
import type { CaseTally, CaseResults as Row } from "@/lib/domain/experiment-results";
import { FAILURE_LABELS } from "@/lib/domain/grade-labels";
import { changeWords } from "@/lib/experiments/results/verdict-words";
import type { Focus, ShownArm } from "./arms";
import { CHANGES } from "./change-counts";
import type { OpenTrials } from "./use-trials-query";

const MARKS: Partial<Record<CaseTally["outcome"], ReactNode>> = {
  passed: <Check role="img" aria-label="Passed" className="text-success" />,
  failed: <X role="img" aria-label="Failed" className="text-failure" />,
  unmeasured: <CircleDashed role="img" aria-label="Not measured" className="text-wait" />,
};

function TallyMark({ tally }: { tally?: CaseTally }): ReactNode {
  if (!tally?.trials) return <span className="text-faint">–</span>;
  const { outcome, trials, passed, failure, isJudged } = tally;
  const ofFailure = failure ? FAILURE_LABELS[failure] : isJudged && "Model-judged";
  const label = outcome === "unmeasured" ? "Right calls, not measured" : ofFailure;
  return (
    <span className="flex items-center gap-1.5 text-muted text-xs">
      {MARKS[outcome] ?? <span className="text-faint">–</span>}
      {(trials > 1 || !MARKS[outcome]) && (
        <span className="tabular-nums">
          {passed}/{trials}
        </span>
      )}
      {label && <span className="truncate max-sm:sr-only">{label}</span>}
    </span>
  );
}

type TableProps = { label: string; rows: Row[]; arms: ShownArm[]; onOpen: OpenTrials };

export function TallyTable({ label, rows, arms: shown, onOpen }: TableProps): ReactNode {
  return (
    <VirtualTable
      label={label}
      className="max-h-[min(32rem,60dvh)]"
      rows={rows}
      empty="There are none."
      head={
        <>
          <th>Question</th>
          <th className="w-1/5 max-md:hidden">Should call</th>
          {shown.map(({ index, label }) => (
            <th key={index} title={label} className="w-22 sm:w-44">
              {label}
            </th>
          ))}
        </>
      }
      cells={({ id, prompt, expected, arms }) => (
        <>
          <td>
            <button
              type="button"
              title={prompt}
              className={ROW_OPENER}
              onClick={() => onOpen({ caseId: id })}
            >
              {prompt || "(no question)"}
            </button>
          </td>
          <td className="font-mono text-muted text-xs max-md:hidden">{expectedText(expected)}</td>
          {shown.map(({ index }) => (
            <td key={index}>
              <TallyMark tally={arms[index]} />
            </td>
          ))}
        </>
      )}
    />
  );
}

function groupsOf(
  cases: Row[],
  { comparison, pair, comparesModels = false }: Focus,
): { value: string; label: string; rows: Row[] }[] {
  const all = { value: "all", label: "all", rows: cases };
  if (!comparison) {
    const rows = cases.filter(({ arms }) =>
      pair.some(({ index }) => arms[index]?.outcome === "failed"),
    );
    return [{ value: "failing", label: "failing", rows }, all];
  }
  const changed = CHANGES.map(({ key }) => {
    const label = changeWords(comparesModels)[key];
    const ids = new Set(comparison[key]);
    return { value: key, label, rows: cases.filter(({ id }) => ids.has(id)) };
  });
  return [...changed, all];
}

type Props = {
  cases: Row[];
  focus: Focus;
  /** Which group of cases is listed. Left out, the first that has any. */
  show: string | null;
  onShow: (group: string) => void;
  onOpen: OpenTrials;
};

export function CaseResults({ cases, focus, show, onShow, onOpen }: Props): ReactNode {
  const groups = groupsOf(cases, focus);
  const group =
    groups.find(({ value }) => value === show) ?? groups.find(({ rows }) => rows.length > 0);
  if (!group) return null;
  return (
    <div className="flex flex-col gap-2.5">
      <Segmented
        label="Which cases"
        options={groups.map(({ value, label, rows }) => ({
          value,
          label:
            value === "all"
              ? `All ${rows.length.toLocaleString("en")}`
              : `${rows.length.toLocaleString("en")} ${label}`,
        }))}
        value={group.value}
        onChange={onShow}
      />
      <TallyTable
        key={group.value}
        label="Results by case"
        rows={group.rows}
        arms={focus.pair}
        onOpen={onOpen}
      />
    </div>
  );
}
