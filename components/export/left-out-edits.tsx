import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { CopyButton } from "@/components/ui/copy-button";
import { InlineCode } from "@/components/ui/inline-code";
import { plural } from "@/lib/utils/phrases";

type LeftOut = { subject: string; message: string; paste?: string };

/** The edits that a patch does not hold, each with the reason and the text to paste by hand. */
export function LeftOutEdits({ edits }: { edits: LeftOut[] }): ReactNode {
  return (
    <Callout
      tone="wait"
      className="max-h-56 shrink-0 overflow-auto"
      title={`${plural(edits.length, "edit")} left out of the patch, and kept in the variant`}
    >
      <ul className="flex flex-col gap-2">
        {edits.map(({ subject, message, paste }, at) => (
          <li key={at}>
            <InlineCode text={message.includes(subject) ? message : `${subject}: ${message}`} />
            {paste && (
              <div className="mt-1 flex items-start gap-2 rounded-md border bg-raised pl-2">
                <span className="shrink-0 self-center text-muted">Paste:</span>
                <pre className="line-clamp-4 min-w-0 grow self-center whitespace-pre-wrap break-words font-mono text-xs">
                  {paste}
                </pre>
                <CopyButton text={paste} label="Copy the new text" />
              </div>
            )}
          </li>
        ))}
      </ul>
    </Callout>
  );
}
