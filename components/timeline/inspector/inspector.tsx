import clsx from "clsx";
import { Pencil, X } from "lucide-react";
import { type ReactNode, use, useState } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Tabs } from "@/components/ui/tabs";
import type { RunView } from "@/lib/domain/run";
import { SEARCH_TOOL_ID } from "@/lib/domain/tool-ids";
import { flagsOf } from "@/lib/trace/timeline/flags";
import { growingTimeline } from "@/lib/trace/timeline/growing-timeline";
import { StepsBeforeContext } from "../steps-before";
import { ViewerActionsContext } from "../viewer-actions";
import { RowIcon, titleOf } from "../waterfall-row";
import { CallDetails } from "./call-details";
import { Flags, Value } from "./parts";
import { StepReply, StepRequest } from "./step-details";

const STEP_TABS = [
  { value: "reply", label: "Reply" },
  { value: "request", label: "Request" },
] as const;

type Props = { run: RunView; rowKey: string; onClose: () => void };

export function Inspector({ run, rowKey, onClose }: Props): ReactNode {
  const { openTool, RowActions } = use(ViewerActionsContext);
  const stepsBefore = use(StepsBeforeContext);
  const [tab, setTab] = useState<"reply" | "request">("reply");
  const { rows, end, imported } = growingTimeline(run.events);
  const row = rows.find(({ key }) => key === rowKey);
  if (!row) return null;
  const toolId = row.kind === "call" ? row.start.toolId : undefined;
  const isTool = row.kind === "call" || row.kind === "draft";
  const StepTab = tab === "reply" ? StepReply : StepRequest;
  return (
    <>
      <header className="flex h-9 shrink-0 items-center gap-1.5 border-b bg-canvas pr-1.5 pl-3">
        <RowIcon row={row} />
        <h3 className={clsx("grow truncate font-medium", isTool && "font-mono")}>
          {titleOf(row, stepsBefore)}
        </h3>
        {row.kind === "step" && (
          <Tabs label="Step" options={STEP_TABS} value={tab} onChange={setTab} className="h-full" />
        )}
        {openTool && toolId !== undefined && toolId !== SEARCH_TOOL_ID && (
          <Button size="sm" onClick={() => openTool(toolId, run.id)}>
            <Pencil />
            Edit this tool
          </Button>
        )}
        <IconButton label="Close the inspector" size="sm" onClick={onClose}>
          <X />
        </IconButton>
      </header>
      <div
        key={run.id + row.key}
        role={row.kind === "step" ? "tabpanel" : undefined}
        className="flex min-h-0 flex-col gap-3 overflow-y-auto p-3 *:shrink-0"
      >
        {end && RowActions && (
          <div className="flex flex-wrap items-center gap-1.5 empty:hidden">
            <RowActions run={run} row={row} />
          </div>
        )}
        {row.kind === "step" && <StepTab run={run} step={row} />}
        {row.kind === "call" && (
          <CallDetails runId={run.id} call={row} imported={imported !== undefined} />
        )}
        {row.kind === "draft" && <Value title="Raw arguments" value={row.arguments} />}
        {row.kind === "note" && <Flags flags={flagsOf(row)} />}
      </div>
    </>
  );
}
