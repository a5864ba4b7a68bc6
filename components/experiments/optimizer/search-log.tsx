import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Disclosure } from "@/components/ui/disclosure";
import { InlineCode } from "@/components/ui/inline-code";
import type { OptimizationView } from "@/lib/domain/optimization";
import { listed, plural } from "@/lib/utils/phrases";

/** What the search tried. It is open while there is nothing else to look at. */
export function SearchLog({ view }: { view: OptimizationView }): ReactNode {
  const { attempts = [], rounds, chosen, parts, notes, status, edits } = view;
  const scores = rounds.map(({ learning, choosing }) => learning.passed + choosing.passed);
  return (
    <Disclosure summary="What it tried" defaultOpen={status === "running" || edits.length === 0}>
      <div className="flex flex-col gap-2 text-muted">
        <p className="text-pretty">
          Of the {plural(parts.learning + parts.choosing, "case")} that it searched on, {scores[0]}{" "}
          passed at first
          {chosen > 0 &&
            `, then ${listed(scores.slice(1, chosen + 1).map(String))}. That flatters the changes`}
          . Only the other {parts.heldOut} give the verdict.
        </p>
        {attempts.length > 0 && (
          <table className="w-full text-left tabular-nums [&_:is(td,th)]:py-1 [&_:is(td,th)]:pr-3">
            <thead className="eyebrow">
              <tr className="*:font-medium">
                <th>Candidate</th>
                <th>Cases</th>
                <th>Fixed</th>
                <th>Broke</th>
              </tr>
            </thead>
            <tbody>
              {attempts.map(({ title, cases, fixed, broke, isKept }, at) => (
                <tr key={at} className="border-t">
                  <th scope="row" className="font-normal text-ink">
                    {title} {isKept && <Badge tone="accent">kept</Badge>}
                  </th>
                  <td>{cases}</td>
                  <td>{fixed}</td>
                  <td>{broke}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
        <ul aria-label="Notes" className="wrap-anywhere text-xs leading-5 empty:hidden">
          {notes.map((note) => (
            <li key={note}>
              <InlineCode text={note} />
            </li>
          ))}
        </ul>
      </div>
    </Disclosure>
  );
}
