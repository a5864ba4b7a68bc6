import type { ToolSpec } from "@/lib/domain/tool";
import { useWorkbench } from "../store";

export function useIsMock(tool: ToolSpec | undefined): boolean {
  return useWorkbench(({ project: { toolSettings } }) => {
    const originals = tool?.merged?.branches.map((branch) => branch.tool) ?? (tool ? [tool] : []);
    return originals.some(({ id, settings, implementation, mockReason }) => {
      const handler = toolSettings[id]?.handler ?? settings?.handler;
      return handler
        ? handler.kind === "mock"
        : implementation === "none" || mockReason !== undefined;
    });
  });
}
