"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { Pencil } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from "react";
import { SeverityCounts } from "@/components/editor/severity";
import { focusDescription } from "@/components/project/focus-description";
import { useProjectActions } from "@/components/project/store";
import { indexAfterKey } from "@/components/ui/arrow-keys";
import { InlineCode } from "@/components/ui/inline-code";
import type { ToolRow } from "./tool-rows";
import { useIsMock } from "./use-is-mock";

const ROW_HEIGHT = 46;

function RowContent({ row }: { row: ToolRow }): ReactNode {
  const { name, tool, disabled, held, edits, findings, problems } = row;
  const isMock = useIsMock(tool);
  const mark = disabled ? "disabled" : isMock && "mock";
  return (
    <>
      <div className="flex items-center gap-1.5">
        <span
          title={name}
          className={clsx(
            "truncate font-medium font-mono text-xs",
            (disabled || held) && "text-faint",
            disabled && "line-through",
          )}
        >
          {name}
        </span>
        {edits.length > 0 && !disabled && (
          <Pencil role="img" aria-label="edited" className="size-3 text-accent" />
        )}
        <span className="grow" />
        <SeverityCounts items={[...problems, ...findings]} severities={["error", "warning"]} />
      </div>
      <div className="flex items-center justify-between gap-2 text-faint text-xs">
        <span className={clsx("truncate", !tool && "text-failure")}>
          {tool ? (
            tool.description.slice(0, 160) || "No description"
          ) : (
            <InlineCode text={problems[0]?.message ?? ""} />
          )}
        </span>
        {mark && <span className="shrink-0 rounded border px-1 text-2xs leading-3.5">{mark}</span>}
      </div>
    </>
  );
}

type Props = { rows: ToolRow[]; selectedId?: string };

export function ToolList({ rows, selectedId }: Props): ReactNode {
  const { selectTool, setPane } = useProjectActions();
  const listId = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const selected = rows.findIndex(({ id }) => id === selectedId);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialRect: { width: 0, height: 900 },
    overscan: 6,
  });
  const items = virtualizer.getVirtualItems();

  useEffect(() => {
    if (selected >= 0) virtualizer.scrollToIndex(selected);
  }, [selected, virtualizer]);

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[indexAfterKey(event.key, "vertical", selected, rows.length) ?? -1];
    if (row) {
      event.preventDefault();
      selectTool(row.id);
      setPane("tools");
    } else if (event.key === "Enter" && selectedId && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      selectTool(selectedId, "describe");
      focusDescription();
    }
  }

  return (
    <div
      ref={scroller}
      role="listbox"
      aria-label="Tools"
      tabIndex={0}
      aria-activedescendant={
        items.some(({ index }) => index === selected) ? `${listId}-${selected}` : undefined
      }
      className="min-h-0 grow basis-0 overflow-y-auto px-1.5 -outline-offset-2 aria-[activedescendant]:outline-none group/list"
      onKeyDown={onKeyDown}
    >
      <div className="relative" style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const row = rows[index];
          return (
            row && (
              // biome-ignore lint/a11y: the list has the focus and handles the keys
              <div
                key={row.id}
                id={`${listId}-${index}`}
                role="option"
                aria-selected={index === selected}
                aria-posinset={index + 1}
                aria-setsize={rows.length}
                className="absolute inset-x-0 flex cursor-pointer select-none flex-col justify-center rounded-md px-2 -outline-offset-2 outline-accent hover:bg-hover aria-selected:bg-accent-soft group-focus-visible/list:aria-selected:outline-2"
                style={{ top: start, height: ROW_HEIGHT - 2 }}
                onClick={() => selectTool(row.id)}
              >
                <RowContent row={row} />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
