import clsx from "clsx";
import { FileCode, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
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
  if (draft.files.length === 0) {
    return (
      <textarea
        data-autofocus
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        wrap="off"
        className={clsx("control block w-full resize-none py-2 font-mono text-xs", className)}
        value={draft.text}
        onChange={({ target }) => change({ text: target.value })}
      />
    );
  }
  return (
    <ul aria-label="Files to import" className="divide-y rounded-md border">
      {draft.files.map((file, at) => (
        <li key={at} className="flex h-9 items-center gap-2 pr-1.5 pl-2.5">
          <FileCode className="text-muted" />
          <span className="grow truncate font-mono text-xs">{file.path}</span>
          <IconButton
            size="sm"
            label={`Remove ${file.path}`}
            onClick={() => change({ files: draft.files.filter((other) => other !== file) })}
          >
            <X />
          </IconButton>
        </li>
      ))}
    </ul>
  );
}
