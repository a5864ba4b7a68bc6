import { lazy, type ReactNode, Suspense, useState } from "react";
import { DropOverlay } from "@/components/file-import/drop-overlay";
import { useImport } from "@/components/file-import/use-import";
import { divertTranscripts } from "@/components/transcripts/offer";
import type { ModelSettings } from "@/lib/domain/model";
import type { GivenFolder } from "./given-folder";

const FolderDialog = lazy(() => import("./folder-dialog"));
const ImportDialog = lazy(() => import("./import-dialog"));

/** Takes tools that are pasted, dropped or chosen, in a project or outside one. A new project gets `model`. */
export function useToolImport(model: ModelSettings): { open: () => void; dialogs: ReactNode } {
  const { draft, dragging, ...importing } = useImport("path", divertTranscripts, openFolder);
  const [folder, setFolder] = useState<GivenFolder>();
  function openFolder(given: GivenFolder): void {
    importing.close();
    setFolder(given);
  }
  return {
    open: () => importing.change(),
    dialogs: (
      <>
        <Suspense>
          {draft && (
            <ImportDialog draft={draft} {...importing} model={model} onFolder={openFolder} />
          )}
          {folder && (
            <FolderDialog given={folder} model={model} onClose={() => setFolder(undefined)} />
          )}
        </Suspense>
        {dragging && <DropOverlay />}
      </>
    ),
  };
}
