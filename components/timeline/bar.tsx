import clsx from "clsx";
import type { ReactNode } from "react";
import { formatDuration } from "@/lib/trace/format";
import type { Segment, SegmentKind } from "@/lib/trace/timeline/rows";

const ON_PERSON = "h-2.5 border border-current border-dashed bg-wait-soft text-wait";
const STRIPES = "bg-[repeating-linear-gradient(135deg,currentColor_0_1.5px,transparent_1.5px_4px)]";

/** Each kind differs in shape or pattern, so that it can be recognised without colour. */
const SEGMENTS: Record<SegmentKind, { label: string; look: string }> = {
  request: { label: "awaiting the model", look: "h-2.5 bg-current/35 text-model" },
  reply: { label: "model writing", look: "h-2.5 bg-current text-model" },
  checks: { label: "checks", look: "h-2.5 bg-current/25 text-tool" },
  attempt: { label: "tool", look: "h-2.5 bg-current text-tool" },
  fallback: { label: "fallback", look: "h-2.5 border border-current bg-current/25 text-tool" },
  "retry-wait": { label: "retry wait", look: `h-1.5 text-wait ${STRIPES}` },
  slot: { label: "awaiting a slot", look: "h-0.5 bg-current text-faint" },
  dependency: {
    label: "awaiting a dependency",
    look: "border-current border-t-2 border-dotted text-wait",
  },
  result: { label: "awaiting your result", look: ON_PERSON },
  approval: {
    label: "awaiting approval",
    look: ON_PERSON,
  },
};

type Props = { segments: Segment[]; span: number; now: number; untimed: boolean };

export function Bar({ segments, span, now, untimed }: Props): ReactNode {
  return (
    <div className="relative mx-2 flex h-full items-center">
      {segments.map(({ kind, from, to = now, failed }, index) => (
        <span
          key={index}
          data-segment={kind}
          title={
            untimed
              ? undefined
              : `${SEGMENTS[kind].label}: ${formatDuration(to - from)}${failed ? ", failed" : ""}`
          }
          style={{ left: percent(from, span), width: percent(to - from, span) }}
          className={clsx(
            "absolute min-w-0.75 rounded-xs",
            SEGMENTS[kind].look,
            failed && "z-1 text-failure!",
            failed && (kind === "request" || kind === "checks") && "bg-current!",
          )}
        />
      ))}
    </div>
  );
}

export function percent(ms: number, span: number): string {
  return `${(100 * ms) / span}%`;
}

export function SegmentKey({ kind }: { kind: SegmentKind }): ReactNode {
  return (
    <span className="inline-flex items-center gap-1.5 whitespace-nowrap">
      <span className={clsx("w-3.5 rounded-xs", SEGMENTS[kind].look)} />
      {SEGMENTS[kind].label}
    </span>
  );
}
