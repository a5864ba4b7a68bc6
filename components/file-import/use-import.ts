import { useState } from "react";
import type { SourceFile } from "@/lib/domain/source";
import { uniqueBy } from "@/lib/utils/collections";
import { readFiles } from "./read-files";
import { useDropAndPaste } from "./use-drop-and-paste";

type ImportContent = { text: string; files: SourceFile[]; error?: string };

export type Import = {
  /** Set while the dialog is open. */
  draft?: ImportContent;
  /** Opens the dialog, if it is closed. */
  change: (fields?: Partial<ImportContent>) => void;
  addFiles: (files: File[]) => Promise<void>;
  close: () => void;
};

const EMPTY: ImportContent = { text: "", files: [] };

/**
 * An import dialog's content, which a drop or a paste anywhere on the page also fills.
 * A file replaces an earlier one that has the same `identity`. Content that `divert` accepts does not open the dialog.
 */
export function useImport(
  identity: keyof SourceFile = "path",
  divert?: (given: { text?: string; files?: File[] }) => Promise<boolean>,
  onFolder?: (entries: FileSystemEntry[]) => void,
  readAll = readFiles,
): Import & { dragging: boolean } {
  const [draft, setDraft] = useState<ImportContent>();

  function change(fields?: Partial<ImportContent>): void {
    setDraft((before = EMPTY) => ({ ...before, error: undefined, ...fields }));
  }

  async function addFiles(files: File[]): Promise<void> {
    if (await divert?.({ files })) return setDraft(undefined);
    const read = await readAll(files);
    if (!read.ok) return change({ error: read.error });
    setDraft((before = EMPTY) => {
      const files = uniqueBy([...before.files, ...read.value], (file) => file[identity]);
      return { text: before.text, files };
    });
  }

  const dragging = useDropAndPaste(
    addFiles,
    async (text) => (await divert?.({ text })) || change({ text }),
    onFolder,
  );

  return { draft, dragging, change, addFiles, close: () => setDraft(undefined) };
}
