import { type ReactNode, useMemo } from "react";
import { CodeBlock } from "@/components/code/code-block";
import { RunSetup } from "@/components/timeline/run-setup";
import { RunViewer } from "@/components/timeline/run-viewer";
import type { ViewerActions } from "@/components/timeline/viewer-actions";
import { Disclosure } from "@/components/ui/disclosure";
import type { PackedConversation } from "@/lib/domain/run-file";
import { wholeEvent } from "@/lib/trace/run-file";
import { ShareHeader } from "../share-header";
import { ToolList } from "../tool-list";

type Props = { conversation: PackedConversation };

export function OfflineConversation({ conversation }: Props): ReactNode {
  const { runs } = conversation;
  const actions = useMemo(
    (): ViewerActions => ({
      async loadEvent(runId, seq) {
        const run = conversation.runs.find(({ id }) => id === runId);
        const value = run && wholeEvent(conversation, run, seq);
        return value ? { ok: true, value } : { ok: false, error: "This is not in the file." };
      },
    }),
    [conversation],
  );
  const last = runs.at(-1);
  if (!last) return null;
  const files = last.setup.sources.flatMap(({ id, files }) =>
    files.map((file) => ({ id, ...file })),
  );
  return (
    <RunViewer
      runs={runs}
      actions={actions}
      intro={
        <RunSetup run={last}>
          <Disclosure summary="Tools offered" className="open:pb-2">
            <ToolList tools={last.setup.tools} />
          </Disclosure>
          {files.map(({ id, path, text }) => (
            <Disclosure key={`${id} ${path}`} summary={`Source: ${path}`} className="open:pb-2">
              <CodeBlock label={path} text={text} className="max-h-96" />
            </Disclosure>
          ))}
        </RunSetup>
      }
    />
  );
}

/** Shows a conversation from a file, without a server. */
export function OfflineRun({ conversation }: Props): ReactNode {
  return (
    <>
      <ShareHeader>
        <p className="pr-1 text-faint text-xs max-sm:hidden">
          To fork it, import this file into Whetstone
        </p>
      </ShareHeader>
      <main className="flex min-h-0 grow flex-col">
        <OfflineConversation conversation={conversation} />
      </main>
    </>
  );
}
