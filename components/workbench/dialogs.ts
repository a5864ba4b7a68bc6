import { type ComponentType, lazy } from "react";
import { LazyExportDialog } from "@/components/export/lazy-export-dialog";
import type { DialogName } from "@/components/keyboard/use-command";

/** The workbench's dialogs, each loaded when it is first opened. */
export const DIALOGS = {
  "add-tool": lazy(async () => ({
    default: (await import("./import/add-tool-dialog")).AddToolDialog,
  })),
  connections: lazy(async () => ({
    default: (await import("@/components/connect/connections-dialog")).ConnectionsDialog,
  })),
  export: LazyExportDialog,
  findings: lazy(async () => ({
    default: (await import("./findings/findings-dialog")).FindingsDialog,
  })),
  similarity: lazy(async () => ({
    default: (await import("@/components/similarity/similarity-map")).SimilarityMap,
  })),
  "take-edits": lazy(async () => ({
    default: (await import("./import/take-edits-dialog")).TakeEditsDialog,
  })),
} satisfies Record<DialogName, ComponentType<{ onClose: () => void }>>;

export type OpenDialog = (name: DialogName | "import") => void;
