import { useMemo } from "react";
import { api } from "@/components/api/client";
import type { ViewerActions } from "@/components/timeline/viewer-actions";
import { resultOf } from "@/lib/utils/result";
import { GuardFix } from "./guard-fix";
import { RowActions } from "./row-actions";
import { TurnActions } from "./turn-actions";

export type RunControls = ViewerActions & { stop: (runId: string) => void };

/** What the owner of a run can do to it. Both functions must keep their identity. */
export function useRunControls(
  openTool: ViewerActions["openTool"],
  setError: (error: string | undefined) => void,
): RunControls {
  return useMemo(() => {
    async function report(action: Promise<void>): Promise<void> {
      const result = await resultOf(action);
      setError(result.ok ? undefined : result.error);
    }
    return {
      loadEvent: (runId, seq) => resultOf(api.runs.event({ runId, seq })),
      loadQuietFailures: (runId) => api.runs.quietFailures({ runId }),
      openTool,
      TurnActions,
      RowActions,
      GuardFix,
      approve: (runId, callId, allowed) => report(api.runs.approve({ runId, callId, allowed })),
      answer: (runId, callId, reply) => report(api.runs.answer({ runId, callId, reply })),
      stop: (runId) => report(api.runs.stop({ runId })),
    };
  }, [openTool, setError]);
}
