import { useEffect, useEffectEvent, useState } from "react";
import type { SourceFile } from "@/lib/domain/source";
import { isTyping } from "../use-shortcuts";
import { readFiles } from "./read-files";

type Draft = { text: string; files: SourceFile[]; error?: string };

export type Import = {
  /** Set while the dialog is open. */
  draft?: Draft;
  /** Opens the dialog, if it is closed. */
  change: (fields?: Partial<Draft>) => void;
  addFiles: (files: File[]) => Promise<void>;
  close: () => void;
};

const EMPTY: Draft = { text: "", files: [] };

/**
 * An import dialog's content, which a drop or a paste anywhere on the page also fills.
 * A file replaces an earlier one that has the same `identity`.
 */
export function useImport(identity: keyof SourceFile = "path"): Import & { dragging: boolean } {
  const [draft, setDraft] = useState<Draft>();
  const [dragging, setDragging] = useState(false);

  function change(fields?: Partial<Draft>): void {
    setDraft((before = EMPTY) => ({ ...before, error: undefined, ...fields }));
  }

  async function addFiles(files: File[]): Promise<void> {
    const read = await readFiles(files);
    if (!read.ok) return change({ error: read.error });
    setDraft((before = EMPTY) => {
      const distinct = new Map(
        [...before.files, ...read.value].map((file) => [file[identity], file]),
      );
      return { text: before.text, files: [...distinct.values()] };
    });
  }

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(
      event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null),
    );
    if (event.type === "drop") addFiles([...event.dataTransfer.files]);
  });
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain");
    if (!text || isTyping(event)) return;
    event.preventDefault();
    change({ text });
  });

  useEffect(() => {
    const controller = new AbortController();
    // Captured, so that the code editor does not take a dropped file as text.
    const options = { signal: controller.signal, capture: true };
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, onDrag, options);
    }
    window.addEventListener("paste", onPaste, options);
    return () => controller.abort();
  }, []);

  return { draft, dragging, change, addFiles, close: () => setDraft(undefined) };
}
