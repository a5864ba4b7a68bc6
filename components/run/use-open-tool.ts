import { useRouter } from "next/navigation";
import { useCallback } from "react";
import { useWorkbenchStore } from "@/components/workbench/store";

/** From another page to a tool's description, in the workbench at this address. */
export function useOpenTool(workbench: string): (toolId: string) => void {
  const router = useRouter();
  const store = useWorkbenchStore();
  return useCallback(
    (toolId) => {
      store.getState().selectTool(toolId, "describe");
      router.push(`${workbench}&tool=${encodeURIComponent(toolId)}`);
    },
    [store, router, workbench],
  );
}
