"use client";

import { type ReactNode, Suspense, useMemo, useState } from "react";
import { NextStep } from "@/components/experiments/next-step";
import { KEYS } from "@/components/keyboard/keys";
import { type DialogName, useCommand } from "@/components/keyboard/use-command";
import { useShortcut } from "@/components/keyboard/use-shortcut";
import { useProject } from "@/components/project/store";
import { useViewInUrl } from "@/components/project/use-view-in-url";
import { activeVariant } from "@/lib/domain/new-project";
import { DIALOGS, type OpenDialog } from "./dialogs";
import { useToolImport } from "./import/use-tool-import";
import { Panes } from "./panes";
import { ToolPanel } from "./tool-panel";
import { selectedRow, toolRows } from "./tools/tool-rows";
import { ToolsPanel } from "./tools/tools-panel";

/** The conversation comes as an element, so that typing in the other panels does not render it. */
export function Workbench({ conversation }: { conversation: ReactNode }): ReactNode {
  useViewInUrl();
  const tryAgain = useProject((state) => state.tryAgain);
  useShortcut(KEYS.run, "page", tryAgain);
  const analysis = useProject((state) => state.analysis);
  const edits = useProject(({ project }) => activeVariant(project).edits);
  const selectedId = useProject((state) => state.selectedToolId);
  const rows = useMemo(() => toolRows(analysis, edits), [analysis, edits]);
  const row = selectedRow(rows, selectedId);

  const toolImport = useToolImport(useProject(({ project }) => project.model));
  const [dialog, setDialog] = useState<DialogName>();
  const open: OpenDialog = (name) => (name === "import" ? toolImport.open() : setDialog(name));
  useCommand(["import", ...(Object.keys(DIALOGS) as DialogName[])], open);
  const OpenedDialog = dialog && DIALOGS[dialog];

  return (
    <main className="relative flex min-h-0 grow flex-col">
      <h1 className="sr-only">Workbench</h1>
      <Panes
        tools={<ToolsPanel rows={rows} selectedId={row?.id} open={open} />}
        tool={<ToolPanel row={row} open={open} />}
        conversation={conversation}
        nextStep={rows.length > 0 && <NextStep onApply={() => open("apply")} />}
      />
      <Suspense>{OpenedDialog && <OpenedDialog onClose={() => setDialog(undefined)} />}</Suspense>
      {toolImport.dialogs}
    </main>
  );
}
