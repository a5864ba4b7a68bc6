import type { ToolSpec } from "@/lib/domain/tool";
import type { Toolbox } from "@/lib/domain/toolbox";
import { runMock } from "@/lib/handlers/mock-handler";

/** Whether a trial must not run this tool: it could change a real system, or it waits for a person. */
export function needsMock(tool: ToolSpec, toolbox: Toolbox, allowWrites: boolean): boolean {
  const { kind, effect } = toolbox.handlerOf(tool);
  if (kind === "mock" || (kind === "code" && effect === "read")) return false;
  if (tool.settings?.needsApproval || kind === "manual") return true;
  return !allowWrites && (tool.settings?.effect ?? effect) !== "read";
}

/** Keeps each tool's effect, so that the guards treat a mocked write as they would the real one. */
export function withWritesMocked(toolbox: Toolbox, allowWrites: boolean, seed: number): Toolbox {
  const isMocked = (tool: ToolSpec): boolean => needsMock(tool, toolbox, allowWrites);
  return {
    ...toolbox,
    handlerOf: (tool) => ({ ...toolbox.handlerOf(tool), ...(isMocked(tool) && { kind: "mock" }) }),
    async execute(tool, input, context) {
      if (!isMocked(tool)) return toolbox.execute(tool, input, context);
      const message =
        "A mock answered, since this tool could change a real system or waits for a person.";
      context.onNotice({ from: "guard", kind: "mocked", message });
      return runMock(tool, input, seed);
    },
  };
}
