"use client";

import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { useOperation } from "@/components/api/use-operation";
import { Callout } from "@/components/ui/callout";
import { InlineCode } from "@/components/ui/inline-code";
import { Page } from "@/components/ui/page";
import { ProgressBar } from "@/components/ui/progress-bar";
import { Section } from "@/components/ui/section";
import type { OptimizationView } from "@/lib/domain/optimization";
import { modelLabel } from "@/lib/models/providers";
import { plural } from "@/lib/utils/phrases";
import { JobControls } from "../job-controls";
import { JobHeading } from "../job-heading";
import { spentText } from "../progress-line";
import { useExperiment } from "../use-experiment";
import { AcceptButtons } from "./accept-buttons";
import { DescriptionChanges } from "./description-changes";
import { HeldOutVerdict } from "./held-out-verdict";
import { RoundTable } from "./round-table";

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
    <Callout
      tone={TONES[status]}
      action={edits.length > 0 && <AcceptButtons view={view} />}
      message={message}
    >
      {edits.length > 0 && " The descriptions below have no verdict."}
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
  const { status, rewriter, parts, edits, notes } = view;
  const isRunning = status === "running";
  const facts = [
    `tested on ${view.agent ? "your agent, with " : ""}${modelLabel(view.model)}`,
    rewriter.provider === "builtin"
      ? "written without an LLM"
      : `written by ${modelLabel(rewriter)}`,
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
            />
          }
        />
        {view.reuse && <Callout tone="wait">{view.reuse}</Callout>}
        <StatusOrVerdict view={view} />
      </div>
      {view.rounds.length > 0 && (
        <Section
          title="Rounds"
          hint={`It learns from ${plural(parts.learning, "case")} and chooses by ${parts.choosing}, so these scores are too optimistic. Only the other ${parts.heldOut} give the verdict.`}
        >
          <RoundTable view={view} />
          <ul
            aria-label="Notes"
            className="wrap-anywhere text-muted text-xs leading-5 empty:hidden"
          >
            {notes.map((note) => (
              <li key={note}>
                <InlineCode text={note} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      {edits.length > 0 && (
        <Section
          title={isRunning ? "Best so far" : "New descriptions"}
          hint="Read them before you accept: the test sees which tool is called, not whether the words are true."
        >
          <DescriptionChanges edits={edits} />
        </Section>
      )}
    </Page>
  );
}
