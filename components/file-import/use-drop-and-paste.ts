import { useEffect, useEffectEvent, useState } from "react";
import { isTyping } from "@/components/keyboard/keys";

/** Takes files dropped anywhere, and text pasted outside any box. Tells whether files are being dragged. */
export function useDropAndPaste(
  onFiles: (files: File[]) => void,
  onText: (text: string) => void,
  onFolder?: (entries: FileSystemEntry[]) => void,
): boolean {
  const [dragging, setDragging] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(
      event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null),
    );
    if (event.type !== "drop") return;
    const entries = [...event.dataTransfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
    if (onFolder && entries.some(({ isDirectory }) => isDirectory)) onFolder(entries);
    else onFiles([...event.dataTransfer.files]);
  });
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text/plain");
    if (!text || isTyping(event)) return;
    event.preventDefault();
    onText(text);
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

  return dragging;
}
