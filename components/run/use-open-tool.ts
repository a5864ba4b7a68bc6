import { useCallback } from "react";
import { useProjectStore } from "@/components/project/store";
import { useNavigate } from "@/components/ui/navigation";

/** Gives a function that opens a tool's description in the workbench, beside this run or the one that it is given. */
export function useOpenTool(shownRunId: string): (toolId: string, runId?: string) => void {
  const navigate = useNavigate();
  const store = useProjectStore();
  return useCallback(
    (tool, run = shownRunId) => {
      const { projectId, selectTool } = store.getState();
      selectTool(tool, "describe");
      navigate(`/p/${projectId}?${new URLSearchParams({ run, tool })}`);
    },
    [store, navigate, shownRunId],
  );
}
