import { useMemo } from "react";
import { answerCall, approveCall, stopRun } from "@/app/actions/runs";
import { settled } from "@/components/api/request";
import type { ViewerActions } from "@/components/timeline/viewer-actions";
import type { Result } from "@/lib/utils/result";
import { ForkButton } from "./fork-button";
import { GuardFix } from "./guard-fix";
import { loadEvent } from "./run-routes";
import { TurnActions } from "./turn-actions";

export type RunControls = ViewerActions & { stop: (runId: string) => void };

/** What the owner of a run can do to it. Both functions must keep their identity. */
export function useRunControls(
  openTool: (toolId: string) => void,
  setError: (error: string | undefined) => void,
): RunControls {
  return useMemo(() => {
    async function report(action: Promise<Result<unknown>>): Promise<void> {
      const result = await settled(action);
      setError(result.ok ? undefined : result.error);
    }
    return {
      loadEvent,
      openTool,
      TurnActions,
      RowActions: ForkButton,
      GuardFix,
      approve: (runId, callId, allowed) => report(approveCall(runId, callId, allowed)),
      answer: (runId, callId, reply) => report(answerCall(runId, callId, reply)),
      stop: (runId) => report(stopRun(runId)),
    };
  }, [openTool, setError]);
}
