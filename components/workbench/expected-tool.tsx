"use client";

import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem, MenuLabel } from "@/components/ui/menu";
import { focusDescription } from "./describe/focus-description";
import { useWorkbench } from "./store";

function ToolItems(): ReactNode {
  const tools = useWorkbench(({ analysis }) => analysis.edited);
  const selectTool = useWorkbench((state) => state.selectTool);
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

/** Leads from a wrong call to the description of the tool that should have had it. */
export function ExpectedTool(): ReactNode {
  const hasTools = useWorkbench(({ analysis }) => analysis.edited.length > 0);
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
