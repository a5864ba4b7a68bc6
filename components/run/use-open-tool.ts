import { useCallback } from "react";
import { useNavigate } from "@/components/ui/navigation";
import { useWorkbenchStore } from "@/components/workbench/store";

/** From another page to a tool's description, in the workbench at this address. */
export function useOpenTool(workbench: string): (toolId: string) => void {
  const navigate = useNavigate();
  const store = useWorkbenchStore();
  return useCallback(
    (toolId) => {
      store.getState().selectTool(toolId, "describe");
      navigate(`${workbench}&tool=${encodeURIComponent(toolId)}`);
    },
    [store, navigate, workbench],
  );
}
