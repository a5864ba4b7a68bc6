import { useCallback } from "react";
import { useProjectStore } from "@/components/project/store";
import { useNavigate } from "@/components/ui/navigation";

/** Gives a function that opens a tool's description in the workbench at this address. */
export function useOpenTool(workbench: string): (toolId: string) => void {
  const navigate = useNavigate();
  const store = useProjectStore();
  return useCallback(
    (toolId) => {
      store.getState().selectTool(toolId, "describe");
      navigate(`${workbench}&tool=${encodeURIComponent(toolId)}`);
    },
    [store, navigate, workbench],
  );
}
