import clsx from "clsx";
import { FileCode } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { RemoveButton } from "@/components/ui/button";
import { withLineEndsOf } from "@/lib/domain/pasted-text";
import type { Import } from "./use-import";

type ContentProps = Required<Pick<Import, "draft" | "change">> & {
  label: string;
  placeholder: string;
  /** The height of the text box. */
  className: string;
};

/** A box to paste into or, once there are files, their list. */
export function DraftContent({
  draft,
  change,
  label,
  placeholder,
  className,
}: ContentProps): ReactNode {
  /** A file that is being pasted whole, with its own line ends. */
  const pasted = useRef<string>(undefined);
  if (draft.files.length === 0) {
    return (
      <textarea
        data-autofocus
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        wrap="off"
        className={clsx("control block w-full resize-none py-2 font-mono text-xs", className)}
        value={draft.text.replaceAll("\r\n", "\n")}
        onPaste={({ clipboardData, currentTarget: box }) => {
          const replacesAll = box.selectionEnd - box.selectionStart === box.value.length;
          if (replacesAll) pasted.current = clipboardData.getData("text/plain");
        }}
        onChange={({ target }) => {
          change({ text: withLineEndsOf(pasted.current ?? draft.text, target.value) });
          pasted.current = undefined;
        }}
      />
    );
  }
  return (
    <ul aria-label="Files to import" className="divide-y rounded-md border">
      {draft.files.map((file, at) => (
        <li key={at} className="flex h-9 items-center gap-2 pr-1.5 pl-2.5">
          <FileCode className="text-muted" />
          <span className="grow truncate font-mono text-xs">{file.path}</span>
          <RemoveButton
            size="sm"
            label={`Remove ${file.path}`}
            onClick={() => change({ files: draft.files.filter((other) => other !== file) })}
          />
        </li>
      ))}
    </ul>
  );
}
