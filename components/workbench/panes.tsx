"use client";

import { type ReactNode, useLayoutEffect } from "react";
import { Group, Panel, Separator, useGroupRef } from "react-resizable-panels";
import { Tabs } from "@/components/ui/tabs";
import type { Pane } from "./state/create-workbench";
import { useWorkbench } from "./store";

const LAYOUT_KEY = "panes";
const PANES: { value: Pane; label: string }[] = [
  { value: "tools", label: "Tools" },
  { value: "tool", label: "Edit" },
  { value: "conversation", label: "Ask" },
];
const SEPARATOR =
  "w-px bg-line outline-none transition-colors focus-visible:bg-accent focus-visible:ring-1 ring-accent data-[separator=active]:bg-accent data-[separator=hover]:bg-accent max-panes:hidden";

/** Side by side, or one at a time on a narrow screen. Only styles differ, so resizing loses nothing. */
export function Panes(content: Record<Pane, ReactNode>): ReactNode {
  const pane = useWorkbench((state) => state.pane);
  const setPane = useWorkbench((state) => state.setPane);
  const group = useGroupRef();

  useLayoutEffect(() => {
    const layout = localStorage.getItem(LAYOUT_KEY);
    if (layout) group.current?.setLayout(JSON.parse(layout));
  }, [group]);

  const panel = (id: Pane, size: string, least: string): ReactNode => (
    <Panel
      id={id}
      defaultSize={size}
      minSize={least}
      data-shown={id === pane}
      className="flex flex-col"
    >
      {content[id]}
    </Panel>
  );

  return (
    <>
      <Group
        groupRef={group}
        className="panes min-h-0 grow basis-0"
        onLayoutChanged={(layout, { isUserInteraction }) => {
          if (isUserInteraction) localStorage.setItem(LAYOUT_KEY, JSON.stringify(layout));
        }}
      >
        {panel("tools", "21%", "14%")}
        <Separator aria-label="Resize the tool list" className={SEPARATOR} />
        {panel("tool", "36%", "24%")}
        <Separator aria-label="Resize the conversation" className={SEPARATOR} />
        {panel("conversation", "43%", "26%")}
      </Group>
      <Tabs
        label="Panels"
        className="panes:hidden h-11 border-t bg-canvas *:grow *:basis-0"
        options={PANES}
        value={pane}
        onChange={setPane}
      />
    </>
  );
}
