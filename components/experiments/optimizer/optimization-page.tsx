"use client";

import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { Callout } from "@/components/ui/callout";
import { InlineCode } from "@/components/ui/inline-code";
import { Page } from "@/components/ui/page";
import { ProgressBar } from "@/components/ui/progress-bar";
import type { OptimizationView } from "@/lib/domain/optimization";
import { modelLabel } from "@/lib/models/providers";
import { JobControls } from "../job-controls";
import { JobHeading } from "../job-heading";
import { spentText } from "../progress-line";
import { ResumeButton } from "../resume-button";
import { useExperiment } from "../use-experiment";
import { FoundChanges } from "./found-changes";
import { HeldOutVerdict } from "./held-out-verdict";
import { SearchLog } from "./search-log";

const TONES = { completed: "neutral", stopped: "wait", budget: "wait", failed: "failure" } as const;

function StatusOrVerdict({ view }: { view: OptimizationView }): ReactNode {
  const { status, message, comparison, edits, progress = { done: 0, trials: 0 } } = view;
  if (comparison) return <HeldOutVerdict view={view} words={comparison.words} />;
  if (status === "running") {
    return (
      <div className="flex flex-col gap-2">
        <ProgressBar done={progress.done} total={progress.trials} />
        <p className="text-muted">
          <InlineCode text={message} />…
        </p>
      </div>
    );
  }
  return (
    <Callout tone={TONES[status]} message={message}>
      {edits.length > 0 && " The changes below have no verdict."}
    </Callout>
  );
}

export function OptimizationPage({ initial }: { initial: OptimizationView }): ReactNode {
  const { id } = initial;
  const {
    view = initial,
    error,
    refresh,
  } = useExperiment({ key: id, view: () => api.optimizer.view({ id }) });
  const { error: refusal, ...action } = useOperation();
  const { status, rewriter, journal } = view;
  const canResume = status !== "running" && status !== "completed";
  const facts = [
    `tested on ${view.agent ? "your agent, with " : ""}${modelLabel(view.model)}`,
    rewriter.provider === "builtin"
      ? "proposed by rules"
      : `proposed by rules and ${modelLabel(rewriter)}`,
    spentText(view),
  ];

  return (
    <Page className="gap-7 pb-12 sm:pb-16">
      <div className="flex flex-col gap-3">
        <JobHeading
          name="Optimizer"
          status={status}
          createdAt={view.createdAt}
          facts={facts}
          error={refusal ?? error}
          controls={
            <JobControls
              noun="optimization"
              job={view}
              consequences="Its rounds, its verdict and their runs will be deleted too. A variant that you kept stays, and its held-out cases still count as used."
              action={action}
              operations={api.optimizer}
              onStopped={refresh}
            >
              {canResume && journal && (
                <ResumeButton
                  view={{ status, plan: journal.request, progress: view }}
                  disabled={action.busy}
                  onResume={(budget) =>
                    action.run(() => api.optimizer.resume({ id, budget })).then(refresh)
                  }
                />
              )}
            </JobControls>
          }
        />
        {view.reuse && <Callout tone="wait">{view.reuse}</Callout>}
        <StatusOrVerdict view={view} />
      </div>
      <FoundChanges view={view} />
      {view.rounds.length > 0 && <SearchLog view={view} />}
    </Page>
  );
}
