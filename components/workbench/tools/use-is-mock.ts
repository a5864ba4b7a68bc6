import { answererIn } from "@/components/connect/handler-of";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalsOf } from "@/lib/domain/tool-ids";
import { useWorkbench } from "../store";

export function useIsMock(tool: ToolSpec | undefined): boolean {
  return useWorkbench(({ project }) => {
    const originals = tool ? originalsOf(tool) : [];
    return originals.some((original) => answererIn(project, original).kind === "mock");
  });
}
