import type { ModelError } from "@/lib/domain/model";
import type { Timeline } from "./timeline/timeline";

type Ending = { title: string; reason?: string; advice: string };

const MODEL_ADVICE: Record<ModelError["kind"], string> = {
  "rate-limit": "Wait a little and try again, or allow more model retries under Guards.",
  quota: "Check the account's credit and limits with the provider, or pick another model.",
  auth: "Add or replace this provider's key in Settings.",
  "bad-request":
    "Select the failed step to read the exact request. A tool's Wire tab shows what this provider refuses.",
  "not-found": "Check the model's name and base URL in the model menu.",
  overloaded: "The provider is busy. Try again in a moment.",
  server: "The fault is on the provider's side. Try again in a moment.",
  network: "Check that the model's server is running, and its base URL in the model menu.",
  interrupted: "The reply broke off before its end. Try again.",
};

/** Why a run ended short of an answer, and what to do about it. */
export function endingOf({ end, rows }: Timeline): Ending | undefined {
  if (!end) return undefined;
  const { status, reason } = end;
  switch (status) {
    case "completed":
      return undefined;
    case "limit":
      return {
        title: "The run reached a limit",
        reason,
        advice: "Look for a call that keeps failing or repeating, or raise the limit under Guards.",
      };
    case "failed": {
      const error = rows.findLast((row) => row.kind === "step")?.end?.error;
      return {
        title: "The run failed",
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
        advice: "A call marked interrupted may have taken effect. Check that before you try again.",
      };
  }
}
