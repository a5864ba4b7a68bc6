import type { ReactNode } from "react";
import { CodeBlock } from "@/components/code/code-block";
import type { RunView } from "@/lib/domain/run";
import { modelLabel } from "@/lib/models/providers";
import { formatCost, formatDuration, formatKind } from "@/lib/trace/format";
import { flagsOf } from "@/lib/trace/timeline/flags";
import type { StepRow } from "@/lib/trace/timeline/rows";
import { importOf } from "@/lib/trace/timeline/timeline";
import { Facts, Flags, Section, Value } from "./parts";
import { WholeEvent } from "./whole-event";

type Props = { run: RunView; step: StepRow };

function tokens(count: number | undefined, part: number | undefined, name: string): string {
  if (count === undefined) return "unknown";
  return count.toLocaleString("en") + (part ? ` (${part.toLocaleString("en")} ${name})` : "");
}

export function StepReply({ run, step }: Props): ReactNode {
  const { end, start, segments } = step;
  const imported = importOf(run.events);
  const usage = end?.usage;
  const firstDelta = segments.findLastIndex(({ kind }) => kind === "reply");
  const wait = segments[firstDelta - 1];
  const calls = end?.parts.filter((part) => part.type === "call") ?? [];
  const raw = end?.rawFinish && end.rawFinish !== end.finish ? ` (${end.rawFinish})` : "";
  return (
    <>
      <Flags flags={flagsOf(step)} />
      <Facts
        facts={{
          Model: imported ? run.setup.model.id || "not recorded" : modelLabel(run.setup.model),
          Finish: end && formatKind(end.finish) + raw,
          "Tool choice": imported
            ? undefined
            : typeof start.toolChoice === "string"
              ? start.toolChoice
              : start.toolChoice.toolId,
          "First output": wait?.to === undefined ? undefined : formatDuration(wait.to - wait.from),
          "Input tokens": usage && tokens(usage.inputTokens, usage.cachedTokens, "cached"),
          "Written to cache": usage?.cacheWriteTokens?.toLocaleString("en"),
          "Output tokens": usage && tokens(usage.outputTokens, usage.reasoningTokens, "reasoning"),
          Cost: usage && (usage.costUsd === undefined ? "unknown" : formatCost(usage.costUsd)),
        }}
      />
      {step.reasoning && <Value title="Reasoning" value={step.reasoning} />}
      {step.text && <Value title="Text" value={step.text} />}
      {calls.length > 0 && (
        <Section title="Calls, as the model wrote them">
          <CodeBlock
            label="Calls"
            className="max-h-96"
            text={calls.map((call) => `${call.wireName ?? call.name} ${call.arguments}`).join("\n")}
          />
        </Section>
      )}
    </>
  );
}

export function StepRequest({ run, step }: Props): ReactNode {
  if (step.requestSeq === undefined) {
    return (
      <p className="text-muted">
        {importOf(run.events)
          ? "A transcript does not keep each step's request."
          : "No request was sent for this step."}
      </p>
    );
  }
  return (
    <WholeEvent runId={run.id} seq={step.requestSeq}>
      {(event) =>
        event.type === "step-request" && (
          <Section title="The exact request that the model got">
            <CodeBlock label="Request" value={event.body ?? null} />
          </Section>
        )
      }
    </WholeEvent>
  );
}
