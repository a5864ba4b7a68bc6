"use client";

import clsx from "clsx";
import { type ReactNode, useLayoutEffect, useState } from "react";
import type { Pane } from "@/components/project/create-project-store";
import { useProject, useProjectActions } from "@/components/project/store";
import { Tabs } from "@/components/ui/tabs";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import { Splitter } from "./splitter";

const PANES: { value: Pane; label: string }[] = [
  { value: "tools", label: "Tools" },
  { value: "tool", label: "Edit" },
  { value: "conversation", label: "Ask" },
];

/** The positions of the two borders. These and the minimum widths are percentages. */
type Borders = [number, number];
const FIRST_BORDERS: Borders = [21, 57];
const LEAST = { tools: 14, tool: 24, conversation: 26 };
const STORAGE_KEY = "borders";

/** Side by side, or one at a time on a narrow screen. Only styles differ, so resizing loses nothing. */
export function Panes({ nextStep, ...content }: Record<Pane | "nextStep", ReactNode>): ReactNode {
  const pane = useProject((state) => state.pane);
  const { setPane } = useProjectActions();
  const [borders, setBorders] = useState<Borders>();
  const [left, right] = borders ?? FIRST_BORDERS;

  useLayoutEffect(() => {
    const stored = localStorage.getItem(STORAGE_KEY);
    setBorders(stored ? parseJsonOrThrow(stored) : FIRST_BORDERS);
  }, []);

  function move(moved: Borders): void {
    setBorders(moved);
    localStorage.setItem(STORAGE_KEY, stringifyJson(moved));
  }

  return (
    <>
      <div
        className="relative flex panes:grid min-h-0 grow basis-0 flex-col grid-rows-[minmax(0,1fr)_auto]"
        style={{ gridTemplateColumns: `${left}% ${right - left}% ${100 - right}%` }}
      >
        {PANES.map(({ value }) => (
          <div
            key={value}
            className={clsx(
              "row-start-1 flex min-h-0 min-w-0 grow basis-0 flex-col overflow-clip",
              value !== "tool" && "row-end-3",
              value !== "conversation" && "panes:border-r",
              // Hiding a dialog that is open would leave the page inert, with nothing to close.
              value !== pane && "max-panes:grow-0 max-panes:not-has-[dialog[open]]:hidden",
            )}
          >
            {content[value]}
          </div>
        ))}
        <div className="col-start-2 row-start-2 min-w-0 panes:border-r">{nextStep}</div>
        {borders && (
          <>
            <Splitter
              label="Resize the tool list"
              value={left}
              min={LEAST.tools}
              max={right - LEAST.tool}
              onChange={(value) => move([value, right])}
            />
            <Splitter
              label="Resize the conversation"
              value={right}
              min={left + LEAST.tool}
              max={100 - LEAST.conversation}
              onChange={(value) => move([left, value])}
            />
          </>
        )}
      </div>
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
