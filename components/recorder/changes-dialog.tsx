import { diffLines } from "diff";
import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog";
import { LocalTime } from "@/components/ui/local-time";
import { TextChange } from "@/components/ui/text-change";
import type { CapturedChange } from "@/lib/domain/captured";

function ChangedLines({ before, after }: { before: string; after: string }): ReactNode {
  const lines = diffLines(before, after);
  const linesThatWere = (kind: "added" | "removed"): string =>
    lines.flatMap((line) => (line[kind] ? line.value.trim() : [])).join("\n") || "(nothing)";
  return (
    <div className="overflow-hidden whitespace-pre-wrap rounded-md border font-mono text-xs">
      <TextChange was={linesThatWere("removed")} text={linesThatWere("added")} />
    </div>
  );
}

type Props = { changes: CapturedChange[]; onClose: () => void };

export function ChangesDialog({ changes, onClose }: Props): ReactNode {
  return (
    <Dialog
      title="Tool history"
      description="How the tools and the system prompt that your agent sends have changed, the latest first."
      onClose={onClose}
    >
      <ol className="flex flex-col gap-2.5">
        {changes.map(({ at, tool, before, after }) => (
          <li key={`${at} ${tool}`} className="flex flex-col gap-1">
            <p className="flex justify-between gap-3">
              <span className="wrap-anywhere">
                {tool === undefined ? "The system prompt" : <code>{tool}</code>}{" "}
                {before === undefined
                  ? "was added"
                  : after === undefined
                    ? "was removed"
                    : "changed"}
              </span>
              <span className="shrink-0 text-faint text-xs">
                <LocalTime at={at} />
              </span>
            </p>
            {before !== undefined && after !== undefined && (
              <ChangedLines before={before} after={after} />
            )}
          </li>
        ))}
      </ol>
    </Dialog>
  );
}
