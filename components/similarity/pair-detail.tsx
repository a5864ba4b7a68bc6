import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import type { ToolSpec } from "@/lib/domain/tool";
import type { ConfusablePair } from "@/lib/similarity/confusable";
import { stemOf, stemsOf } from "@/lib/similarity/words";
import { ScoreBadge } from "./score-badge";

const LONGEST_DESCRIPTION = 2_000;

type Props = { pair: ConfusablePair; tools: Map<string, ToolSpec>; onEdit: (id: string) => void };

export function PairDetail({ pair, tools, onEdit }: Props): ReactNode {
  const shared = new Set(pair.sharedWords.map(stemOf));
  return (
    <section aria-label="Selected pair" className="flex flex-col gap-2">
      <p className="flex min-h-7 items-center gap-2 text-muted">
        <ScoreBadge score={pair.score} />
        {shared.size > 0 ? (
          <span>
            Both use <span className="text-ink">{pair.sharedWords.join(", ")}</span>
          </span>
        ) : (
          "No word in common"
        )}
      </p>
      <div className="grid gap-2 sm:grid-cols-2">
        {[pair.a, pair.b]
          .flatMap((id) => tools.get(id) ?? [])
          .map(({ id, name, description }) => (
            <div key={id} className="min-w-0 rounded-lg border p-2.5">
              <div className="flex items-center justify-between gap-2">
                <h3 title={name} className="truncate font-medium font-mono text-xs">
                  {name}
                </h3>
                <Button size="sm" aria-label={`Edit ${name}`} onClick={() => onEdit(id)}>
                  Edit
                </Button>
              </div>
              <p className="wrap-anywhere mt-1 line-clamp-3 min-h-[3lh] text-muted">
                {description
                  ? marked(description.slice(0, LONGEST_DESCRIPTION), shared)
                  : "No description."}
              </p>
            </div>
          ))}
      </div>
    </section>
  );
}

function marked(text: string, stems: Set<string>): ReactNode[] {
  return [...text.matchAll(/\p{L}+|\P{L}+/gu)].map(({ 0: piece, index }) =>
    stemsOf(piece).some((stem) => stems.has(stem)) ? (
      <mark key={index} className="rounded-sm bg-wait-soft text-ink">
        {piece}
      </mark>
    ) : (
      piece
    ),
  );
}
