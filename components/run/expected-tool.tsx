"use client";

import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { focusDescription } from "@/components/project/focus-description";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem, MenuLabel } from "@/components/ui/menu";

function ToolItems(): ReactNode {
  const tools = useProject(({ analysis }) => analysis.edited);
  const { selectTool } = useProjectActions();
  return tools.map(({ id, name }) => (
    <MenuItem
      key={id}
      onSelect={() => {
        selectTool(id, "describe");
        focusDescription();
      }}
    >
      <span className="font-mono text-xs">{name}</span>
    </MenuItem>
  ));
}

/** After a wrong call, opens the description of the tool that should have been called. */
export function ExpectedTool(): ReactNode {
  const hasTools = useProject(({ analysis }) => analysis.edited.length > 0);
  if (!hasTools) return null;
  return (
    <div className="flex flex-wrap items-center gap-2 text-muted text-xs">
      Expected another tool?
      <Menu
        label="The tool that you expected"
        trigger={
          <Button size="sm">
            Sharpen its description <ChevronDown />
          </Button>
        }
      >
        <MenuLabel>Which should have been called?</MenuLabel>
        <div className="max-h-88 overflow-y-auto">
          <ToolItems />
        </div>
      </Menu>
    </div>
  );
}
