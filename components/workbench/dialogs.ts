import { type ComponentType, lazy } from "react";

/** The workbench's dialogs, each loaded when it is first opened. */
export const DIALOGS = {
  "add-tool": lazy(async () => ({
    default: (await import("./import/add-tool-dialog")).AddToolDialog,
  })),
  connections: lazy(async () => ({
    default: (await import("@/components/connect/connections-dialog")).ConnectionsDialog,
  })),
  export: lazy(async () => ({
    default: (await import("@/components/export/export-dialog")).ExportDialog,
  })),
  findings: lazy(async () => ({
    default: (await import("./findings/findings-dialog")).FindingsDialog,
  })),
  similarity: lazy(async () => ({
    default: (await import("@/components/similarity/similarity-map")).SimilarityMap,
  })),
  "take-edits": lazy(async () => ({
    default: (await import("./import/take-edits-dialog")).TakeEditsDialog,
  })),
} satisfies Record<string, ComponentType<{ onClose: () => void }>>;

export type DialogName = keyof typeof DIALOGS;
export type OpenDialog = (name: DialogName | "import") => void;
