import { answererIn } from "@/components/connect/handler-of";
import { originalsOf } from "@/lib/domain/originals";
import type { ToolSpec } from "@/lib/domain/tool";
import { useWorkbench } from "../store";

export function useIsMock(tool: ToolSpec | undefined): boolean {
  return useWorkbench(({ project }) => {
    const originals = tool ? originalsOf(tool) : [];
    return originals.some((original) => answererIn(project, original).kind === "mock");
  });
}
