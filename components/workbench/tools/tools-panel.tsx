"use client";

import { ClipboardPaste, Ellipsis, Grid3x3, Plug, Plus, Search, Unplug } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo, useState } from "react";
import { placeLabel } from "@/components/editor/place-label";
import { SeverityCounts } from "@/components/editor/severity";
import { sourceError } from "@/components/project/shown-analysis";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button, IconButton } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { InlineCode } from "@/components/ui/inline-code";
import { Input } from "@/components/ui/input";
import { Menu, MenuItem } from "@/components/ui/menu";
import { Spinner } from "@/components/ui/spinner";
import { plural } from "@/lib/utils/phrases";
import type { OpenDialog } from "../dialogs";
import { ToolList } from "./tool-list";
import { filterRows, type ToolRow } from "./tool-rows";

/** So few fit on the screen. */
const MOST_WITHOUT_FILTER = 12;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function TokenTotal(): ReactNode {
  const total = useProject(({ analysis }) =>
    analysis.edited.reduce((sum, { id }) => sum + (Number(analysis.tokens[id]) || 0), 0),
  );
  if (total === 0) return null;
  return (
    <span
      className="truncate text-faint text-xs"
      title="An estimate of what these definitions add to every request"
    >
      ~{COMPACT.format(total).toLowerCase()} tokens
    </span>
  );
}

/** Problems that concern more than one tool. They are shown below the list, so that the list does not move. */
function SetProblems({ open }: { open: OpenDialog }): ReactNode {
  const failure = useProject((state) => state.analysisError);
  const problem = useProject(({ analysis }) => sourceError(analysis));
  const missing = useProject(
    ({ analysis }) => analysis.problems.find(({ missingFile }) => missingFile)?.missingFile,
  );
  const isHeld = useProject(({ analysis }) => analysis.held.length > 0);
  const conflicts = useProject(({ analysis }) => analysis.conflicts.length);
  const { reveal } = useProjectActions();
  return (
    <div className="flex shrink-0 flex-col gap-1.5 p-1.5 text-xs empty:hidden">
      {failure && <Callout tone="failure" title="The list may be out of date" message={failure} />}
      {problem && (
        <Callout tone="failure">
          <button type="button" className="link font-mono" onClick={() => reveal(problem.place)}>
            {placeLabel(problem.place)}
          </button>
          <p className="line-clamp-4">
            <InlineCode text={problem.message} />
          </p>
          {isHeld && <p className="text-muted">Greyed tools do not load until it is fixed.</p>}
        </Callout>
      )}
      {missing && (
        <Callout tone="wait">
          Some tools need <code>{missing}</code>. Drop that file here, or{" "}
          <button type="button" className="link" onClick={() => open("import")}>
            choose it
          </button>
          .
        </Callout>
      )}
      {conflicts > 0 && (
        <Callout tone="wait">
          {plural(conflicts, "edit")} could not be applied.{" "}
          <button type="button" className="link" onClick={() => open("findings")}>
            Review
          </button>
        </Callout>
      )}
    </div>
  );
}

type Props = { rows: ToolRow[]; selectedId?: string; open: OpenDialog };

export function ToolsPanel({ rows, selectedId, open }: Props): ReactNode {
  const findings = useProject(({ analysis }) => analysis.findings);
  const analyzing = useProject((state) => state.analyzing);
  const { selectTool } = useProjectActions();
  const off = useProject(
    ({ project: { sources, hosts } }) =>
      [...sources.map(({ server }) => server), ...hosts].filter((each) => each?.on === false)
        .length,
  );
  const isBroken = useProject(({ analysis }) => sourceError(analysis) !== undefined);
  const [filter, setFilter] = useState("");
  const shown = useMemo(() => filterRows(rows, filter), [rows, filter]);
  const action = {
    variant: "ghost",
    className: "max-w-full justify-start px-2! font-normal",
  } as const;

  function onFilterKey(event: KeyboardEvent<HTMLElement>): void {
    if (!shown[0] || event.ctrlKey || event.metaKey || !["ArrowDown", "Enter"].includes(event.key))
      return;
    event.preventDefault();
    selectTool(shown[0].id);
    event.currentTarget.closest("section")?.querySelector<HTMLElement>("[role=listbox]")?.focus();
  }

  return (
    <section
      aria-label="Tool list"
      aria-busy={analyzing}
      className="flex h-full flex-col bg-canvas"
    >
      <div className="flex h-10 shrink-0 items-center gap-2 border-b pr-2 pl-3.5">
        <h2 className="shrink-0 font-medium">
          {shown.length < rows.length && `${shown.length} of `}
          {rows.length === 0 && isBroken ? "Tools" : plural(rows.length, "tool")}
        </h2>
        <TokenTotal />
        {analyzing && (
          <Spinner
            label="Checking"
            className="starting:opacity-0 text-faint transition-opacity delay-700"
          />
        )}
        <span className="grow" />
        {off > 0 && (
          <IconButton
            label={`Connections, ${off} off`}
            size="sm"
            onClick={() => open("connections")}
          >
            <Unplug className="text-wait" />
          </IconButton>
        )}
        <Menu
          label="Tool actions"
          trigger={
            <IconButton label="Tool actions" size="sm">
              <Ellipsis />
            </IconButton>
          }
        >
          <MenuItem icon={<Plus />} onSelect={() => open("add-tool")}>
            New tool…
          </MenuItem>
          <MenuItem icon={<Plug />} hint="MCP, hosts" onSelect={() => open("connections")}>
            Connections…
          </MenuItem>
          <MenuItem
            icon={<Grid3x3 />}
            disabled={rows.length < 2}
            onSelect={() => open("similarity")}
          >
            Similarity map
          </MenuItem>
        </Menu>
      </div>
      {rows.length > MOST_WITHOUT_FILTER || filter ? (
        <div className="relative m-1.5 shrink-0">
          <Search className="pointer-events-none absolute top-1.75 left-2 text-faint" />
          <Input
            type="search"
            aria-label="Filter tools"
            placeholder="Filter"
            className="w-full border-line pl-7"
            value={filter}
            onChange={({ target }) => setFilter(target.value)}
            onKeyDown={onFilterKey}
          />
        </div>
      ) : (
        <div className="h-1.5 shrink-0" />
      )}
      {shown.length > 0 ? (
        <ToolList rows={shown} selectedId={selectedId} />
      ) : (
        <p className="grow px-3.5 py-3 text-faint text-xs">
          {rows.length > 0
            ? "No name or description has those words."
            : isBroken
              ? "None has loaded."
              : "None yet."}
        </p>
      )}
      <SetProblems open={open} />
      <div className="flex min-h-14.75 shrink-0 flex-wrap content-center justify-between border-t p-1.5">
        <Button {...action} onClick={() => open("import")}>
          <ClipboardPaste /> <span className="truncate">Paste or import</span>
        </Button>
        <Button {...action} onClick={() => open("findings")}>
          <span className="truncate">All findings</span>
          <SeverityCounts items={findings.filter(({ severity }) => severity !== "note")} />
        </Button>
      </div>
    </section>
  );
}
