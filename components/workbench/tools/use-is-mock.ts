import { answererIn } from "@/components/connect/handler-of";
import type { ToolSpec } from "@/lib/domain/tool";
import { useWorkbench } from "../store";

export function useIsMock(tool: ToolSpec | undefined): boolean {
  return useWorkbench(({ project }) => {
    const originals = tool?.merged?.branches.map((branch) => branch.tool) ?? (tool ? [tool] : []);
    return originals.some((original) => answererIn(project, original).kind === "mock");
  });
}
