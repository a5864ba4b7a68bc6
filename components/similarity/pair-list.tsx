import { type ReactNode, useState } from "react";
import { Input } from "@/components/ui/input";
import type { ToolSpec } from "@/lib/domain/tool";
import type { ConfusablePair } from "@/lib/similarity/confusable";
import { stringifyJson } from "@/lib/utils/json";
import { isSamePair } from "./neighbourhood";
import { ScoreBadge } from "./score-badge";

const MAX_PAIRS = 100;

type Props = {
  pairs: ConfusablePair[];
  tools: Map<string, ToolSpec>;
  picked: ConfusablePair;
  onPick: (pair: ConfusablePair) => void;
};

export function PairList({ pairs, tools, picked, onPick }: Props): ReactNode {
  const [filter, setFilter] = useState("");
  const namesOf = ({ a, b }: ConfusablePair): string[] =>
    [a, b].map((id) => tools.get(id)?.name ?? id);
  const wanted = filter.trim().toLowerCase();
  const matching = pairs.filter((pair) =>
    namesOf(pair).some((name) => name.toLowerCase().includes(wanted)),
  );
  return (
    <div className="flex min-w-0 flex-col gap-2">
      <Input
        type="search"
        aria-label="Filter pairs by tool"
        placeholder="Filter by tool"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
      />
      <ul
        aria-label="Most alike pairs"
        className="max-h-48 grow divide-y overflow-auto rounded-lg border lg:h-0 lg:max-h-none"
      >
        {matching.slice(0, MAX_PAIRS).map((pair) => (
          <li key={stringifyJson([pair.a, pair.b])}>
            <button
              type="button"
              aria-pressed={isSamePair(pair, picked)}
              onClick={() => onPick(pair)}
              className="flex w-full items-start gap-2 px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-hover aria-pressed:bg-accent-soft"
            >
              <ScoreBadge score={pair.score} />
              <span className="min-w-0 text-xs">
                <span className="wrap-anywhere block whitespace-pre-line font-mono">
                  {namesOf(pair).join("\n")}
                </span>
                <span className="block truncate text-muted">{pair.sharedWords.join(", ")}</span>
              </span>
            </button>
          </li>
        ))}
        {matching.length === 0 && (
          <li className="p-3 text-muted">
            No pair has such a tool. Clear the filter to see them all.
          </li>
        )}
        {matching.length > MAX_PAIRS && (
          <li className="p-3 text-muted text-xs">
            These are the {MAX_PAIRS} most alike. Filter by a tool to see its others.
          </li>
        )}
      </ul>
    </div>
  );
}
