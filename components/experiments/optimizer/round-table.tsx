import type { ReactNode } from "react";
import { Bar } from "@/components/charts/bar";
import { BASELINE_COLOUR, seriesColour } from "@/components/charts/colours";
import { Badge } from "@/components/ui/badge";
import type { OptimizationView, Score } from "@/lib/domain/optimization";
import { listed } from "@/lib/utils/phrases";

function ScoreCell({
  score: { passed, cases },
  isChosen,
}: {
  score: Score;
  isChosen: boolean;
}): ReactNode {
  return (
    <td>
      <span className="flex items-center gap-2 whitespace-nowrap tabular-nums">
        {passed} of {cases}
        <Bar share={passed / (cases || 1)} colour={isChosen ? seriesColour(0) : BASELINE_COLOUR} />
      </span>
    </td>
  );
}

export function RoundTable({ view: { rounds, chosen } }: { view: OptimizationView }): ReactNode {
  return (
    <div className="overflow-hidden rounded-lg border">
      <table className="w-full table-fixed text-left [&_:is(td,th)]:px-3">
        <thead className="eyebrow bg-canvas">
          <tr className="h-8 *:font-medium">
            <th className="w-35">Round</th>
            <th>Learning</th>
            <th>Choosing</th>
            <th className="w-2/5 max-md:hidden">Changed</th>
          </tr>
        </thead>
        <tbody>
          {rounds.map(({ learning, choosing, rewritten }, at) => {
            const isChosen = at > 0 && at === chosen;
            return (
              <tr key={at} className="h-9 border-t">
                <th scope="row" className="whitespace-nowrap font-normal">
                  {at > 0 ? `Round ${at}` : "Before"}{" "}
                  {isChosen && <Badge tone="accent">chosen</Badge>}
                </th>
                <ScoreCell score={learning} isChosen={isChosen} />
                <ScoreCell score={choosing} isChosen={isChosen} />
                <td
                  className="truncate font-mono text-muted text-xs max-md:hidden"
                  title={rewritten.join(", ")}
                >
                  {listed(rewritten)}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
