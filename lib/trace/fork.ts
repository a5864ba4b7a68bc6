import type { RunRequest, RunView } from "@/lib/domain/run";
import type { CallRow, Row } from "./timeline/rows";
import { questionOf } from "./timeline/timeline";

/** The point of an earlier run from which a new run continues. */
export type ForkPoint = Pick<RunRequest, "prompt" | "parent" | "result">;

/** The request that starts another run in the same way as this one: with a question, or as a fork. */
export function startOf({ events, parent }: RunView): ForkPoint {
  const edit = events.find((event) => event.type === "result-edit");
  const result = edit && { callId: edit.callId, result: edit.result, isError: edit.isError };
  return { prompt: questionOf(events), parent, result };
}

/** Keeps all that came before this step. A step after the last is the end of the run. */
export function beforeStep(run: RunView, step: number): ForkPoint {
  if (step === 1) return startOf(run);
  const next = run.events.find(
    (event) => event.type === "run-end" || (event.type === "step-start" && event.step === step),
  );
  return { parent: { runId: run.id, seq: (next?.seq ?? run.events.length) - 1 } };
}

/** The model reads the results of its own calls only. */
export function hasEditableResult(row: Row): row is CallRow {
  return row.kind === "call" && row.depth === 1 && row.end !== undefined;
}

/** The runs that answer a conversation's last question: one, or a fork and what it reuses. */
export function lastAnswer(conversation: RunView[]): RunView[] {
  const asked = conversation.findLastIndex(({ events }) => questionOf(events) !== undefined);
  return conversation.slice(Math.max(asked, 0));
}
