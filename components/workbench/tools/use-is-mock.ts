import { handlerKindIn } from "@/components/connect/handler-of";
import { useProject } from "@/components/project/store";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalsOf } from "@/lib/domain/tool-ids";

export function useIsMock(tool: ToolSpec | undefined): boolean {
  return useProject(({ project }) => {
    const originals = tool ? originalsOf(tool) : [];
    return originals.some((original) => handlerKindIn(project, original).kind === "mock");
  });
}
