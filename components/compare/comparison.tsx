import { diffWords } from "diff";
import { type ReactNode, useState } from "react";
import { InlineCode } from "@/components/ui/inline-code";
import type { Divergence } from "@/lib/trace/compare/divergence";
import type { Difference } from "@/lib/trace/compare/setup-differences";

const SHOWN_AT_FIRST = 5;
const LONGEST = 4_000;
/** How much of the text that both sides start with is shown before the difference. */
const LEAD = 80;

const DIVERGENCES: Record<Divergence["over"], { how: string; nothing: string }> = {
  message: { how: "a different message", nothing: "no message" },
  tools: { how: "different tools", nothing: "no call" },
  arguments: { how: "different arguments", nothing: "no call" },
  results: { how: "different results", nothing: "no result" },
  answer: { how: "a different answer", nothing: "no answer" },
};

function fromDifference([a = "", b = ""]: Difference["sides"]): string[] {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same += 1;
  const start = same > 2 * LEAD ? same - LEAD : 0;
  return [a, b].map((text) => (start > 0 ? "…" : "") + text.slice(start, start + LONGEST));
}

function Row({
  label,
  sides,
  nothing,
}: {
  label: ReactNode;
  sides: Difference["sides"];
  nothing: string;
}): ReactNode {
  const [a = "", b = ""] = fromDifference(sides);
  const changes = diffWords(a, b);
  const shared = changes
    .filter(({ added, removed }) => !added && !removed)
    .map(({ value }) => value);
  // Differences are highlighted only if the texts are mostly the same. Otherwise highlights do not help.
  const marks = shared.join("").length > Math.min(a.length, b.length) / 2;
  const cell = (text: string, other: "added" | "removed"): ReactNode =>
    marks
      ? changes.map((change, index) =>
          change[other] ? null : change.added || change.removed ? (
            <mark key={index} className="rounded-xs bg-wait-soft text-ink">
              {change.value}
            </mark>
          ) : (
            change.value
          ),
        )
      : text;
  return (
    <tr className="border-t align-top">
      <th scope="row" className="font-normal text-muted">
        {label}
      </th>
      {(
        [
          [a, "added"],
          [b, "removed"],
        ] as const
      ).map(([text, other]) => (
        <td key={other}>
          <div className="line-clamp-4 whitespace-pre-wrap">
            {text ? cell(text, other) : <i className="text-faint">{nothing}</i>}
          </div>
        </td>
      ))}
    </tr>
  );
}

type Props = {
  differences: Difference[];
  divergence?: Divergence;
  endings?: [string, string];
  running: boolean;
};

/** What differed in two runs' set-up, and the first step where they diverge. */
export function Comparison({ differences, divergence, endings, running }: Props): ReactNode {
  const [all, setAll] = useState(false);
  const shown = all ? differences : differences.slice(0, SHOWN_AT_FIRST);
  const remark = (content: ReactNode): ReactNode => (
    <tr className="border-t text-muted">
      <td colSpan={3}>{content}</td>
    </tr>
  );
  return (
    <table
      aria-label="Differences"
      className="wrap-anywhere w-full table-fixed text-left text-xs [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-1.5"
    >
      <thead className="eyebrow bg-canvas">
        <tr className="*:font-medium">
          <th className="w-1/3 sm:w-1/4 lg:w-60">What differs</th>
          <th>A</th>
          <th>B</th>
        </tr>
      </thead>
      <tbody>
        {shown.map(({ what, sides }) => (
          <Row key={what} label={<InlineCode text={what} />} sides={sides} nothing="none" />
        ))}
        {differences.length === 0 && remark("Both had the same set-up.")}
        {shown.length < differences.length &&
          remark(
            <button type="button" className="link" onClick={() => setAll(true)}>
              Show {differences.length - shown.length} more
            </button>,
          )}
      </tbody>
      <tbody aria-live="polite" className="bg-accent-soft/50 [&_td>div]:font-mono">
        {running && remark("Where the runs diverge is shown once both have ended.")}
        {!running &&
          !divergence &&
          !endings &&
          remark("The runs do not diverge: the same calls, results, answer and ending.")}
        {!running && divergence && (
          <Row
            label={
              <span className="font-medium text-ink">
                The runs diverge at step {divergence.step}: {DIVERGENCES[divergence.over].how}
              </span>
            }
            sides={divergence.sides}
            nothing={DIVERGENCES[divergence.over].nothing}
          />
        )}
        {endings && (
          <Row
            label={<span className="font-medium text-ink">The runs end differently</span>}
            sides={endings}
            nothing=""
          />
        )}
      </tbody>
    </table>
  );
}
