import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { CodeBlock } from "@/components/code/code-block";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { InlineCode } from "@/components/ui/inline-code";
import type { EventOf } from "@/lib/domain/event";
import type { Repair } from "@/lib/domain/tool";
import { formatDuration, formatKind } from "@/lib/trace/format";
import { failureFlag, handlerErrorLabel, noticeFlag } from "@/lib/trace/timeline/flags";
import type { CallRow } from "@/lib/trace/timeline/rows";
import { isFallback } from "@/lib/trace/timeline/timeline";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { Facts, Flags, Section, Value } from "./parts";
import { WholeEvent } from "./whole-event";

type Props = { runId: string; call: CallRow; imported: boolean };

export function CallDetails({ runId, call, imported }: Props): ReactNode {
  const { start, end, attempts, repairs, logs } = call;
  const failure = end && failureFlag(end);
  const handed = attempts[0]?.start.arguments;
  const changed = handed !== undefined && stringifyJson(handed) !== stringifyJson(start.arguments);
  return (
    <>
      <Flags
        flags={[
          ...(failure ? [end.issues?.length ? { ...failure, message: undefined } : failure] : []),
          ...call.notices.map(noticeFlag),
        ]}
      />
      {end?.issues && end.issues.length > 0 && (
        <Section title="Issues">
          <ul className="wrap-anywhere list-disc pl-4 marker:text-failure">
            {end.issues.map(({ path, message }) => (
              <li key={path + message}>
                <InlineCode text={message} />
              </li>
            ))}
          </ul>
        </Section>
      )}
      {start.arguments === undefined ? (
        <Value title="Raw arguments, which did not parse" value={start.rawArguments} />
      ) : (
        <div className="flex flex-col gap-0.5">
          <Value title="Arguments" value={start.arguments} />
          <Disclosure summary="Raw arguments">
            <CodeBlock label="Raw arguments" text={start.rawArguments} className="max-h-96" />
          </Disclosure>
        </div>
      )}
      {repairs.length > 0 && <Repairs repairs={repairs} />}
      {changed && <Value title="What the handler got" value={handed} />}
      {attempts.length > 1 && <Attempts call={call} />}
      {logs.length > 0 && (
        <Value
          title="Console"
          value={logs
            .map(({ level, text }) => (level === "log" ? text : `[${level}] ${text}`))
            .join("\n")}
        />
      )}
      {end && <CallResult key={end.seq} runId={runId} end={end} />}
      <Facts
        facts={{
          Outcome: end && formatKind(end.outcome),
          "Error class": end?.errorClass,
          Handler: imported ? undefined : (attempts.at(-1)?.start.handler ?? (end && "none ran")),
          Started: imported ? undefined : `at ${formatDuration(call.from)}`,
          "Call id": start.callId,
        }}
      />
    </>
  );
}

function Repairs({ repairs }: { repairs: Repair[] }): ReactNode {
  return (
    <Section title="Repairs">
      <ul className="wrap-anywhere divide-y rounded-md border text-xs">
        {repairs.map(({ path, before, after, reason }) => (
          <li key={path + reason} className="px-2.5 py-1.5">
            <p className="line-clamp-6 font-mono">
              {path && `${path}: `}
              <del className="rounded bg-failure-soft px-1 text-failure no-underline">
                {stringifyJson(before)}
              </del>
              {" → "}
              <ins className="rounded bg-success-soft px-1 text-success no-underline">
                {stringifyJson(after) ?? "removed"}
              </ins>
            </p>
            <p className="mt-0.5 text-muted">{reason}</p>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Attempts({ call }: { call: CallRow }): ReactNode {
  return (
    <Section title="Attempts">
      <ol className="divide-y rounded-md border text-xs">
        {call.attempts.map(({ start, retry }, index) => {
          const end = retry ?? call.end;
          const ok = end?.type === "call-end" && end.outcome === "ok";
          return (
            <li key={start.seq} className="flex gap-2.5 px-2.5 py-1.5">
              <span className="text-faint tabular-nums">{index + 1}</span>
              <div className="wrap-anywhere min-w-0 grow">
                <p className={clsx("font-medium", end && (ok ? "text-success" : "text-failure"))}>
                  {isFallback(call, start) && (
                    <span className="font-normal text-ink">
                      Fallback <code>{start.toolId}</code>:{" "}
                    </span>
                  )}
                  {retry
                    ? `${handlerErrorLabel(retry.error)} (${retry.errorClass})`
                    : formatKind(call.end?.outcome ?? "running")}
                </p>
                {end?.error && <p className="line-clamp-6 text-muted">{end.error.message}</p>}
                {retry?.next === "retry" && (
                  <p className="text-wait">Then a wait of {formatDuration(retry.waitMs)}</p>
                )}
              </div>
              {end && (
                <span className="whitespace-nowrap text-muted tabular-nums">
                  {formatDuration(end.at - start.at)}
                </span>
              )}
            </li>
          );
        })}
      </ol>
    </Section>
  );
}

function CallResult({ runId, end }: { runId: string; end: EventOf<"call-end"> }): ReactNode {
  const [wantsWhole, setWantsWhole] = useState(false);
  const show = ({ outcome, result, sent }: EventOf<"call-end">): ReactNode => (
    <>
      <Value title={outcome === "ok" ? "Result" : "Error result"} value={result} />
      {sent !== undefined && <Value title="What the model got instead" value={sent} />}
    </>
  );
  if (end.fullLength === undefined) return show(end);
  if (wantsWhole) {
    return (
      <WholeEvent runId={runId} seq={end.seq}>
        {(event) => event.type === "call-end" && show(event)}
      </WholeEvent>
    );
  }
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2 rounded-md bg-hover py-1.5 pr-1.5 pl-2.5 text-xs">
        This is the opening of a result of {plural(end.fullLength, "character")}.
        <Button size="sm" onClick={() => setWantsWhole(true)}>
          Load the whole result
        </Button>
      </div>
      {show(end)}
    </>
  );
}
