import { type ComponentType, lazy } from "react";
import { LazyApplyDialog } from "@/components/export/lazy-apply-dialog";
import type { DialogName } from "@/components/keyboard/use-command";

/** The workbench's dialogs, each loaded when it is first opened. */
export const DIALOGS = {
  "add-tool": lazy(() => import("./import/add-tool-dialog")),
  "agent-edits": lazy(() => import("./agent-edits/agent-edits-dialog")),
  apply: LazyApplyDialog,
  connections: lazy(() => import("@/components/connect/connections-dialog")),
  findings: lazy(() => import("./findings/findings-dialog")),
  similarity: lazy(() => import("@/components/similarity/similarity-map")),
  "take-edits": lazy(() => import("./import/take-edits-dialog")),
} satisfies Record<DialogName, ComponentType<{ onClose: () => void }>>;

export type OpenDialog = (name: DialogName | "import") => void;
