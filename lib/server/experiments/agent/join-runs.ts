import type { Case } from "@/lib/domain/case";
import type { RunEvent } from "@/lib/domain/event";
import type { NewRun } from "@/lib/store/runs/run-writer";

/** One of the runs that the recorder made of a trial. */
export type AgentRun = { head: NewRun; events: RunEvent[] };

function conversationOf(run: AgentRun, runs: AgentRun[]): AgentRun {
  const parent = runs.find(({ head }) => head.id === run.head.parent?.runId);
  return parent ? conversationOf(parent, runs) : run;
}

/**
 * The runs that a case is about. An agent may also hold conversations with sub-agents, or with a
 * model that only writes a title. Those count which were offered or called a tool that the case
 * names. If there are none, all that have tools count.
 */
export function gradedRuns({ expect, forbidden = [] }: Case, runs: AgentRun[]): AgentRun[] {
  const named = new Set([...expect.map(({ tool }) => tool), ...forbidden]);
  const hasNamedTool = ({ head, events }: AgentRun): boolean =>
    head.setup.tools.some(({ id }) => named.has(id)) ||
    events.some((event) => event.type === "call-start" && named.has(event.toolId ?? ""));
  const hasTools = ({ head }: AgentRun): boolean => head.setup.tools.length > 0;
  const fitting = runs.filter(
    expect.length > 0 && runs.some(hasNamedTool) ? hasNamedTool : hasTools,
  );
  const conversations = new Set(fitting.map((run) => conversationOf(run, runs)));
  return fitting.length > 0
    ? runs.filter((run) => conversations.has(conversationOf(run, runs)))
    : runs;
}

/** The events of several runs as those of one, in the order in which they happened, with no `run-end`. */
export function joinRuns(runs: AgentRun[], startedAt: number): RunEvent[] {
  const steps = new Map<string, number>();
  return runs
    .flatMap(({ head, events }) =>
      events.map((event) => ({ runId: head.id, event, at: head.startedAt - startedAt + event.at })),
    )
    .filter(({ event }) => event.type !== "run-end")
    .sort((a, b) => a.at - b.at)
    .map(({ runId, event, at }, seq) => {
      const joined = { ...event, seq, at };
      if ("callId" in joined && joined.callId) joined.callId = `${runId} ${joined.callId}`;
      if ("step" in joined && joined.step) {
        const key = `${runId} ${joined.step}`;
        joined.step = steps.get(key) ?? steps.size + 1;
        steps.set(key, joined.step);
      }
      if (joined.type === "step-end") {
        joined.parts = joined.parts.map((part) =>
          part.type === "call" ? { ...part, id: `${runId} ${part.id}` } : part,
        );
      }
      return joined;
    });
}
