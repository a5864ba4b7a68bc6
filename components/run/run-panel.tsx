"use client";

import { SquarePen } from "lucide-react";
import {
  lazy,
  type ReactNode,
  Suspense,
  useCallback,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from "react";
import { FaultsMenu } from "@/components/guards/faults-menu";
import { GuardsMenu } from "@/components/guards/guards-menu";
import { useCommand } from "@/components/keyboard/use-command";
import { MatcherNotice } from "@/components/model/matcher-notice";
import { ModelPicker } from "@/components/model/model-picker";
import { focusDescription } from "@/components/project/focus-description";
import { useProjectStore } from "@/components/project/store";
import { AgentBar } from "@/components/recorder/agent-bar";
import { ShareButton } from "@/components/share/share-button";
import { ConnectionNotice } from "@/components/timeline/connection-notice";
import { RunViewer } from "@/components/timeline/run-viewer";
import type { Selection } from "@/components/timeline/turn";
import { IconButton } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { importOf } from "@/lib/trace/timeline/timeline";
import { Composer } from "./composer";
import { FirstQuestions } from "./first-questions";
import { SystemPrompt } from "./system-prompt";
import { useConversation } from "./use-conversation";
import { useRunControls } from "./use-run-controls";
import { WhatChanged } from "./what-changed";

const AskTwoDialog = lazy(() => import("./ask-two-dialog"));

/** The workbench's right side: the conversation, and what it runs with. */
export function RunPanel(): ReactNode {
  const store = useProjectStore();
  const conversation = useConversation();
  const { runs, running, before, error } = conversation;
  const last = runs.at(-1);
  const latest = useRef(conversation);
  latest.current = conversation;
  const openTool = useCallback(
    (id: string, runId?: string) => {
      store.getState().selectTool(id, "describe");
      focusDescription();
      // A transcript goes on past its failure, and Try again asks the last turn that is shown.
      const { runs, running, openRun } = latest.current;
      const shown = runs.at(-1);
      if (runId && shown && runId !== shown.id && !running && importOf(shown.events))
        openRun(runId);
    },
    [store],
  );
  const controls = useRunControls(openTool, conversation.setError);

  useCommand(["new-conversation"], conversation.clear);
  const [asksTwo, setAsksTwo] = useState(false);
  useCommand(["ask-two"], () => setAsksTwo(true));

  const [selection, setSelection] = useState<Selection>();
  const imported = last && importOf(last.events);
  const isRecorded = imported?.recorded;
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
        {last && (
          <>
            <IconButton label="New conversation" onClick={conversation.clear}>
              <SquarePen />
            </IconButton>
            <ShareButton runId={last.id} />
          </>
        )}
      </header>
      <AgentBar shownRunId={last?.id} follows={followsAgent} onShow={conversation.openRun} />
      <SystemPrompt />
      <ConnectionNotice connection={conversation.connection} />
      {last ? (
        <RunViewer runs={runs} actions={controls} remark={remark} onSelect={setSelection} />
      ) : (
        <div className="flex min-h-0 grow overflow-y-auto px-4">
          {!conversation.opening && <FirstQuestions onAsk={conversation.ask} />}
        </div>
      )}
      <div className="flex shrink-0 flex-col gap-2 border-t bg-canvas p-2">
        {imported && (
          <MatcherNotice>The matcher cannot stand in for the model of this run.</MatcherNotice>
        )}
        <ErrorCallout error={error} />
        <Composer
          followUp={asked}
          starting={conversation.starting || conversation.opening}
          onAsk={conversation.ask}
          onTryAgain={last && conversation.tryAgain}
          onStop={last && running && !isRecorded ? () => controls.stop(last.id) : undefined}
        />
      </div>
      <Suspense>
        {asksTwo && <AskTwoDialog last={last} onClose={() => setAsksTwo(false)} />}
      </Suspense>
    </div>
  );
}
