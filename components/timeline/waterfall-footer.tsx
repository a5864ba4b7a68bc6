import { memo, type ReactNode } from "react";
import type { RunView } from "@/lib/domain/run";
import { modelLabel } from "@/lib/models/providers";
import { formatCost, formatDuration } from "@/lib/trace/format";
import type { SegmentKind } from "@/lib/trace/timeline/rows";
import type { Timeline } from "@/lib/trace/timeline/timeline";
import { totalUsage } from "@/lib/trace/usage";
import { plural } from "@/lib/utils/phrases";
import { SegmentKey } from "./bar";

/** The other kinds need no legend, because the name of their row explains them. */
const KEYED: SegmentKind[] = ["retry-wait", "fallback", "slot", "dependency", "approval", "result"];

type Props = { timeline: Timeline; setup: RunView["setup"] };

export const WaterfallFooter = memo(function WaterfallFooter({
  timeline: { rows, end, imported, untimed },
  setup: { model, variant },
}: Props): ReactNode {
  const calls = rows.filter((row) => row.kind === "call");
  const failed = calls.filter(({ end }) => end && end.outcome !== "ok").length;
  const { inputTokens, outputTokens, costUsd } = totalUsage(rows);
  const keyed = KEYED.filter((kind) =>
    rows.some((row) => "segments" in row && row.segments.some((part) => part.kind === kind)),
  );
  const facts = [
    imported ? model.id : modelLabel(model),
    imported && `${imported.recorded ? "recorded from" : "read as"} ${imported.format}`,
    imported?.recorded && variant,
    imported?.toolsInferred && calls.length > 0 && "tools inferred from the calls",
    plural(calls.length, "call") + (failed > 0 ? `, ${failed.toLocaleString("en")} failed` : ""),
    end && !untimed && formatDuration(end.at),
    inputTokens !== undefined &&
      outputTokens !== undefined &&
      plural(inputTokens + outputTokens, "token"),
    costUsd !== undefined && formatCost(costUsd),
  ];
  return (
    <div className="flex flex-wrap items-center gap-x-3 border-t bg-canvas px-2 py-1 text-2xs text-faint">
      <span className="wrap-anywhere grow">{facts.filter(Boolean).join(" · ")}</span>
      {keyed.map((kind) => (
        <SegmentKey key={kind} kind={kind} />
      ))}
    </div>
  );
});
