import type { EventOf } from "@/lib/domain/event";
import type { ModelError } from "@/lib/domain/model";
import { code } from "@/lib/utils/phrases";
import type { Timeline } from "./timeline/timeline";

type RunEnding = { title: string; reason?: string; advice: string };

/** How the reason begins when a run is out of time. */
export const TIME_LIMIT_REACHED = "The run reached its time limit";

const MODEL_ADVICE: Record<ModelError["kind"], string> = {
  "rate-limit": "Wait a little and try again, or allow more model retries under Guards.",
  quota: "Check the account's credit and limits with the provider, or pick another model.",
  auth: "Add or replace this provider's key in Settings.",
  "bad-request":
    "Select the failed step to read the exact request. A tool's Wire tab shows what this provider refuses.",
  "not-found": "Check the model's name and base URL in the model menu.",
  "context-length":
    "Give the model a longer context, or send it less: a shortlist under Guards sends fewer tools.",
  overloaded: "The provider is busy. Try again in a moment.",
  server: "The fault is on the provider's side. Try again in a moment.",
  network: "Check that the model's server is running, and its base URL in the model menu.",
  interrupted: "The reply was interrupted before its end. Try again.",
  timeout:
    "Check that the model's server is not stuck or overloaded. If the model needs longer, raise Timeout in the model menu, or `--model-timeout`.",
  "endless-reply":
    "The model was probably repeating itself. Set an output cap in the model menu, or `--max-output-tokens`.",
  "run-time-limit":
    "The time ran out while waiting for the model. Check that its server is not stuck or overloaded, or raise Run time under Guards.",
};

/** The settings in Whetstone have no effect on a run that the user's own agent made. */
const AGENT_ADVICE = "Select the last step to see what the agent sent and got.";

function limitAdvice(reason: string | undefined, step: EventOf<"step-end"> | undefined): string {
  if (step?.error) return MODEL_ADVICE[step.error.kind];
  if (reason?.startsWith(TIME_LIMIT_REACHED)) {
    return "See which step or call took the time, or raise Run time under Guards.";
  }
  if (step?.parts.some((part) => part.type === "call" && part.rejected !== undefined)) {
    return "The model wrote calls that its provider could not read. Simplify the tool's schema, lower the temperature, or pick another model.";
  }
  return "Look for a call that keeps failing or repeating, or raise the limit under Guards.";
}

/** Why a run ended without an answer, and what to do about it. */
export function endingOf(timeline: Timeline): RunEnding | undefined {
  const ending = endingByStatus(timeline);
  if (ending && timeline.imported?.recorded && !timeline.end?.copiedWhileRunning) {
    return { ...ending, reason: timeline.end?.reason, advice: AGENT_ADVICE };
  }
  const names = timeline.rows.flatMap((row) =>
    row.kind === "call" && row.end?.mayHaveTakenEffect ? code(row.start.name) : [],
  );
  if (!ending || names.length === 0) return ending;
  const warning = `A call to ${[...new Set(names)].join(" or ")} may have taken effect. Check that before you repeat it.`;
  return { ...ending, advice: `${warning} ${ending.advice}` };
}

function endingByStatus({ end, rows }: Timeline): RunEnding | undefined {
  if (!end) return undefined;
  const { status, reason } = end;
  if (end.copiedWhileRunning) {
    const advice = "Ask for a new copy to see the rest.";
    return { title: "The run was still going when this copy was made", reason, advice };
  }
  const step = rows.findLast((row) => row.kind === "step")?.end;
  switch (status) {
    case "completed":
      return undefined;
    case "limit":
      return {
        title: reason?.startsWith(TIME_LIMIT_REACHED)
          ? "The run ran out of time"
          : "The run reached a limit",
        reason,
        advice: limitAdvice(reason, step),
      };
    case "failed": {
      const error = step?.error;
      return {
        title: error?.kind === "timeout" ? "The provider timed out" : "The run failed",
        reason,
        advice: error ? MODEL_ADVICE[error.kind] : "Fix the cause and try again.",
      };
    }
    case "cancelled":
      return {
        title: "The run was stopped",
        advice: "Every call has a result, so the conversation can go on from here.",
      };
    case "interrupted":
      return {
        title: "The run was interrupted",
        reason,
        advice: "Try again, or go on from here.",
      };
  }
}
