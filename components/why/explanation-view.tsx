import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { type ReactNode, useEffect, useState } from "react";
import { queries } from "@/components/api/client";
import { ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { InlineCode } from "@/components/ui/inline-code";
import { Spinner } from "@/components/ui/spinner";
import { TextChange } from "@/components/ui/text-change";
import type { Edit } from "@/lib/domain/edit";
import type { Cause, Explanation } from "@/lib/domain/why";
import {
  callText,
  effectText,
  nothingFoundText,
  placeText,
  withoutText,
} from "@/lib/experiments/why/why-words";
import { labelOf } from "@/lib/schema/edit-text";
import { AGAINST_MARK, DescriptionCard, FOR_MARK, MarkedSentence } from "./description-card";
import { KeepEdits } from "./keep-edits";
import { OddsBars } from "./odds-bars";
import type { Asking } from "./use-explanation";

const TYPING_PAUSE_MS = 600;
const MOST_CAUSES = 5;
const MOST_TOOLS = 4;

type CausesProps = { title: string; tone: string; causes: Cause[]; explanation: Explanation };

function Causes({ title, tone, causes, explanation: { measure, called } }: CausesProps): ReactNode {
  if (causes.length === 0) return null;
  return (
    <section aria-label={title}>
      <h3 className="mb-1 font-medium">{title}</h3>
      <ol className="flex flex-col gap-1.5">
        {causes.slice(0, MOST_CAUSES).map((cause) => (
          <li key={placeText(cause) + cause.start} className="flex items-start gap-2.5">
            <span
              className={clsx(
                "w-18 shrink-0 rounded py-0.5 text-center text-xs tabular-nums",
                tone,
              )}
            >
              {effectText(cause.effect, measure)}
            </span>
            <p className="wrap-anywhere min-w-0">
              <InlineCode text={placeText(cause)} />
              {cause.kind === "sentence" && (
                <>
                  : “<MarkedSentence {...cause} />”
                </>
              )}
              <span className="block text-muted text-xs">
                <InlineCode text={withoutText(cause, called)} />
              </span>
            </p>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Flip({
  called,
  edits,
  onKept,
}: NonNullable<Explanation["flip"]> & Pick<Props, "onKept">): ReactNode {
  return (
    <section aria-label="Smallest change" className="overflow-hidden rounded-lg border">
      <div className="flex flex-wrap items-center justify-between gap-2 px-3 py-2">
        <h3 className="font-medium">
          <InlineCode text={`The smallest change found makes it call ${callText(called)}`} />
        </h3>
        <KeepEdits edits={edits} label="Keep this change" onKept={onKept} />
      </div>
      {edits.map(
        (edit) =>
          "was" in edit && (
            <div key={labelOf(edit)}>
              <p className="px-3 pb-1 text-muted text-xs">
                <InlineCode text={labelOf(edit)} />
              </p>
              <TextChange was={edit.was} text={edit.text || "(nothing)"} />
            </div>
          ),
      )}
    </section>
  );
}

type Props = {
  asking: Asking;
  explanation: Explanation;
  isFree: boolean;
  busy: boolean;
  onKept: (toolId?: string) => void;
};

export function ExplanationView({ asking, explanation, isFree, busy, onKept }: Props): ReactNode {
  const { tools, causes, against, flip } = explanation;
  const [drafts, setDrafts] = useState<Map<string, string>>(new Map());
  const [mayAsk, setMayAsk] = useState(isFree);
  const [settled, setSettled] = useState<Edit[]>([]);
  const edits = tools.flatMap(({ id: toolId, description: was }): Edit[] => {
    const text = drafts.get(toolId) ?? was;
    return text === was ? [] : [{ kind: "describe", toolId, was, text }];
  });
  useEffect(() => {
    const timer = setTimeout(() => setSettled(edits), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [drafts]);
  const isLive = mayAsk && settled.length > 0;
  const live = useQuery(
    queries.why.choose.queryOptions({
      input: isLive ? { ...asking, edits: settled } : skipToken,
      placeholderData: keepPreviousData,
      // Asking again could cost money.
      staleTime: Infinity,
      retry: false,
    }),
  );
  const edited = isLive && !live.error ? live.data : undefined;

  return (
    <div className="flex flex-col gap-4">
      <div>
        <p role="status" className="mb-1.5 flex items-center gap-2 font-medium">
          <span>
            <InlineCode
              text={`${edited ? "With your words" : "Asked again"}, the model calls ${callText((edited ?? explanation).called)}.`}
            />
          </span>
          {live.isFetching && <Spinner label="Asking" />}
        </p>
        <OddsBars first={explanation} now={edited ?? explanation} />
      </div>
      <div className="grid items-start gap-2 empty:hidden sm:grid-cols-2">
        {tools.slice(0, MOST_TOOLS).map((tool) => (
          <DescriptionCard
            key={tool.id}
            tool={tool}
            explanation={explanation}
            draft={drafts.get(tool.id)}
            onDraft={(text) => setDrafts(new Map(drafts).set(tool.id, text))}
          />
        ))}
      </div>
      {drafts.size > 0 && (
        <div className="-mt-2 flex flex-wrap items-center gap-2 empty:hidden">
          {!isFree && (
            <Checkbox
              className="mr-auto"
              label="Ask as I type, at one model call for each pause"
              checked={mayAsk}
              onChange={setMayAsk}
            />
          )}
          {edits.length > 0 && <KeepEdits edits={edits} label="Keep my words" onKept={onKept} />}
        </div>
      )}
      <ErrorCallout error={live.error} />
      <Causes title="Because of" tone={FOR_MARK} causes={causes} explanation={explanation} />
      {causes.length === 0 && !busy && (
        <p className="text-muted">{nothingFoundText(explanation)}</p>
      )}
      <Causes title="Despite" tone={AGAINST_MARK} causes={against} explanation={explanation} />
      {flip && <Flip {...flip} onKept={onKept} />}
    </div>
  );
}
