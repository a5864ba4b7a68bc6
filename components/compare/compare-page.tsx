"use client";

import { type ReactNode, useMemo, useRef, useState } from "react";
import { StopButton } from "@/components/run/composer";
import { useOpenTool } from "@/components/run/use-open-tool";
import { useRunControls } from "@/components/run/use-run-controls";
import { ConnectionNotice } from "@/components/timeline/connection-notice";
import { RunViewer } from "@/components/timeline/run-viewer";
import { useEventStream } from "@/components/timeline/use-event-stream";
import { Badge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Link } from "@/components/ui/navigation";
import type { RunEvent } from "@/lib/domain/event";
import type { RunView } from "@/lib/domain/run";
import { modelLabel } from "@/lib/models/providers";
import { appendEvents, hasEnded, lastSeq } from "@/lib/trace/append-events";
import { divergenceOf } from "@/lib/trace/compare/divergence";
import { differentEndings } from "@/lib/trace/compare/endings";
import type { Difference } from "@/lib/trace/compare/setup-differences";
import { lastAnswer } from "@/lib/trace/fork";
import { importOf } from "@/lib/trace/timeline/timeline";
import { Comparison } from "./comparison";

/** A run, and the runs before it in its conversation. */
type Compared = { run: RunView; earlier: RunView[]; title: string };

type Props = { projectId: string; sides: Compared[]; differences: Difference[] };

function eventsOf(side: Compared | undefined): RunEvent[] {
  return side ? lastAnswer([...side.earlier, side.run]).flatMap(({ events }) => events) : [];
}

/** Runs that were set up alike are told apart by which came first. */
function titleOf(side: Compared, sides: Compared[]): string {
  const other = sides.find((each) => each !== side);
  if (other?.title !== side.title) return side.title;
  return `${side.run.id < other.run.id ? "Earlier" : "Later"} · ${side.title}`;
}

function Column({
  name,
  projectId,
  run,
  earlier,
  title,
}: Compared & { name: string; projectId: string }): ReactNode {
  const [error, setError] = useState<string>();
  const workbench = `/p/${projectId}?run=${run.id}`;
  const controls = useRunControls(useOpenTool(run.id), setError);
  const runs = useMemo(() => [...earlier, run], [earlier, run]);
  const { model } = run.setup;
  return (
    <section
      aria-label={`Run ${name}`}
      className="flex min-h-[70dvh] min-w-0 flex-col border-t md:min-h-0"
    >
      <header className="flex h-10 shrink-0 items-center gap-2 border-b pr-1.5 pl-3">
        <Badge tone="accent">{name}</Badge>
        <span className="grow truncate text-muted">
          <span className="font-medium text-ink">{title}</span> ·{" "}
          {importOf(run.events) ? model.id || "model not recorded" : modelLabel(model)}
        </span>
        {!hasEnded(run.events) && <StopButton onStop={() => controls.stop(run.id)} />}
        <Link href={workbench} className={buttonClass({ size: "sm" })}>
          Open<span className="max-lg:sr-only"> in the workbench</span>
        </Link>
      </header>
      <ErrorCallout error={error} className="m-2" />
      <RunViewer runs={runs} actions={controls} lastAnswerOnly />
    </section>
  );
}

/** Two runs side by side. While they go on, one stream carries both. */
export function ComparePage({ projectId, sides: initial, differences }: Props): ReactNode {
  const [sides, setSides] = useState(initial);
  const ended = useRef(new Set<string>());
  const running = sides.some(({ run }) => !hasEnded(run.events));
  const connection = useEventStream<{ runId: string; events: RunEvent[] }>({
    key: running ? "both" : undefined,
    url: () =>
      `/api/runs/stream?${new URLSearchParams(sides.map(({ run }) => [run.id, String(lastSeq(run.events))]))}`,
    onMessage({ runId, events }) {
      const grown = ({ run, ...side }: Compared): Compared => ({
        ...side,
        run: { ...run, events: appendEvents(run.events, events) },
      });
      setSides((before) => before.map((side) => (side.run.id === runId ? grown(side) : side)));
      if (hasEnded(events)) ended.current.add(runId);
      return sides.every(({ run }) => hasEnded(run.events) || ended.current.has(run.id));
    },
  });
  const divergence = useMemo(
    () => (running ? undefined : divergenceOf(eventsOf(sides[0]), eventsOf(sides[1]))),
    [running, sides],
  );

  return (
    <main className="flex min-h-0 grow flex-col max-md:overflow-y-auto">
      <h1 className="sr-only">Two runs side by side</h1>
      <ConnectionNotice connection={connection} />
      <div className="shrink-0 md:max-h-2/5 md:overflow-y-auto">
        <Comparison
          differences={differences}
          divergence={divergence}
          endings={differentEndings(eventsOf(sides[0]), eventsOf(sides[1]))}
          running={running}
        />
      </div>
      <div className="grid grow md:min-h-0 md:grid-cols-2 md:divide-x">
        {sides.map((side, index) => (
          <Column
            key={index}
            name={index === 0 ? "A" : "B"}
            projectId={projectId}
            {...side}
            title={titleOf(side, sides)}
          />
        ))}
      </div>
    </main>
  );
}
