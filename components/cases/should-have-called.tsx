import { ListPlus } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "@/components/ui/menu";
import { CaseKeeper } from "./case-keeper";

function ToolItems({ onChoose }: { onChoose: (toolId: string) => void }): ReactNode {
  // These are the tools as in the source, by which cases name them, also where an edit merges them.
  const tools = useProject(({ analysis }) => analysis.tools);
  const edited = useProject(({ analysis }) => analysis.edited);
  const newNames = new Map(edited.map(({ id, name }) => [id, name]));
  return tools.map(({ id, name }) => (
    <MenuItem key={id} onSelect={() => onChoose(id)}>
      <span className="font-mono text-xs">{newNames.get(id) ?? name}</span>
    </MenuItem>
  ));
}

/** With `callId`, only that call was wrong, and the other calls of the step are still expected. */
type Props = { runId: string; step: number; callId?: string; onKept: (toolId?: string) => void };

export function ShouldHaveCalled({ onKept, ...place }: Props): ReactNode {
  return (
    <CaseKeeper>
      {(keep, busy) => {
        const choose = (toolId?: string): void =>
          keep(
            () => api.cases.fromStep({ ...place, toolId }),
            () => onKept(toolId),
          );
        return (
          <Menu
            label="The tool that it should have called"
            trigger={
              <Button size="sm" disabled={busy}>
                <ListPlus /> It should have called…
              </Button>
            }
          >
            <MenuLabel>Keeps a case, and opens the description</MenuLabel>
            <div className="max-h-88 overflow-y-auto">
              <ToolItems onChoose={choose} />
            </div>
            <MenuSeparator />
            <MenuItem onSelect={() => choose()}>No tool</MenuItem>
          </Menu>
        );
      }}
    </CaseKeeper>
  );
}
