"use client";

import { SquarePen } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useEffectEvent, useMemo, useState } from "react";
import { FaultsMenu } from "@/components/guards/faults-menu";
import { GuardsMenu } from "@/components/guards/guards-menu";
import { useCommand } from "@/components/keyboard/use-command";
import { ModelPicker } from "@/components/model/model-picker";
import { useProjectStore } from "@/components/project/store";
import { AgentBar } from "@/components/recorder/agent-bar";
import { ShareButton } from "@/components/share/share-button";
import { ConnectionNotice } from "@/components/timeline/connection-notice";
import { RunViewer } from "@/components/timeline/run-viewer";
import type { Selection } from "@/components/timeline/turn";
import { IconButton } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { importOf } from "@/lib/trace/timeline/timeline";
import { AskTwoButton } from "./ask-two-button";
import { Composer } from "./composer";
import { ExpectedTool } from "./expected-tool";
import { FirstQuestions } from "./first-questions";
import { SystemPrompt } from "./system-prompt";
import { useConversation } from "./use-conversation";
import { useRunControls } from "./use-run-controls";
import { WhatChanged } from "./what-changed";

/** The workbench's right side: the conversation, and what it runs with. */
export function RunPanel(): ReactNode {
  const store = useProjectStore();
  const conversation = useConversation();
  const { runs, running, before, error } = conversation;
  const last = runs.at(-1);
  const openTool = useCallback(
    (id: string) => store.getState().selectTool(id, "describe"),
    [store],
  );
  const controls = useRunControls(openTool, conversation.setError);

  useCommand(["new-conversation"], conversation.clear);

  const [selection, setSelection] = useState<Selection>();
  const isRecorded = last && importOf(last.events)?.recorded;
  const followsAgent = last ? Boolean(isRecorded) && !running && !selection : !conversation.opening;

  const asked = last !== undefined;
  const tryAgain = useEffectEvent(conversation.tryAgain);
  useEffect(() => {
    if (!asked) return;
    const { setTryAgain } = store.getState();
    setTryAgain(() => tryAgain());
    return () => setTryAgain(undefined);
  }, [asked, store]);

  const remark = useMemo(
    () => before && last && !running && <WhatChanged before={before} now={last} />,
    [before, last, running],
  );

  return (
    <div className="flex min-h-0 min-w-0 grow flex-col">
      <header className="@container flex h-10 shrink-0 items-center gap-1 border-b px-1.5">
        <ModelPicker />
        <GuardsMenu />
        <FaultsMenu />
        <span className="grow" />
        <AskTwoButton last={last} />
        <IconButton label="New conversation" disabled={!last} onClick={conversation.clear}>
          <SquarePen />
        </IconButton>
        <ShareButton runId={last?.id} />
      </header>
      <AgentBar shownRunId={last?.id} follows={followsAgent} onShow={conversation.openRun} />
      <SystemPrompt />
      <ConnectionNotice connection={conversation.connection} />
      {last ? (
        <RunViewer
          runs={runs}
          actions={controls}
          remark={remark}
          onSelect={setSelection}
          outro={!running && <ExpectedTool />}
        />
      ) : (
        <div className="flex min-h-0 grow overflow-y-auto px-4">
          {!conversation.opening && <FirstQuestions onAsk={conversation.ask} />}
        </div>
      )}
      <div className="flex shrink-0 flex-col gap-2 border-t bg-canvas p-2">
        <ErrorCallout error={error} />
        <Composer
          followUp={asked}
          starting={conversation.starting || conversation.opening}
          onAsk={conversation.ask}
          onTryAgain={last && conversation.tryAgain}
          onStop={last && running && !isRecorded ? () => controls.stop(last.id) : undefined}
        />
      </div>
    </div>
  );
}
