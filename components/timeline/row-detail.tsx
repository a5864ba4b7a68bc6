import clsx from "clsx";
import type { ReactNode } from "react";
import { previewJson } from "@/components/code/preview-json";
import { InlineCode } from "@/components/ui/inline-code";
import type { Json } from "@/lib/domain/json";
import { type Flag, flagsOf } from "@/lib/trace/timeline/flags";
import type { Row, StepRow } from "@/lib/trace/timeline/rows";
import { FlagBadge } from "./flag-badge";

/** More than fits on any line. The inspector has the rest. */
const LINE = 300;

function oneLine(value: Json): string {
  const { text } = previewJson(value, { characters: LINE, nodes: 40 });
  return text.replace(/,\n */g, ", ").replace(/\n */g, "");
}

/** Text that is still arriving shows its end, where the new words are. */
function excerpt(text: string, streaming: boolean): ReactNode {
  if (!streaming) return <span className="truncate">{text.slice(0, LINE)}</span>;
  return (
    <span className="flex min-w-0 justify-end overflow-hidden whitespace-nowrap">
      <span>{text.slice(-LINE)}</span>
    </span>
  );
}

function stepGist({ text, reasoning, end }: StepRow, isAnswer: boolean): ReactNode {
  if (text && !isAnswer) return excerpt(text, !end);
  if (!reasoning) return undefined;
  return <span className="flex min-w-0 italic">{excerpt(reasoning, !end && !text)}</span>;
}

function gistOf(row: Row, isAnswer: boolean): ReactNode {
  if (row.kind === "note") return undefined;
  if (row.kind === "step") return stepGist(row, isAnswer);
  const look = "flex min-w-0 gap-1.5 font-mono text-2xs";
  if (row.kind === "draft") {
    return <span className={look}>{excerpt(row.arguments, row.streaming)}</span>;
  }
  const { start, end } = row;
  const succeeded = end?.outcome === "ok";
  const written =
    start.arguments === undefined ? start.rawArguments.slice(0, LINE) : oneLine(start.arguments);
  if (written === "{}" && !succeeded) return undefined;
  return (
    <span className={clsx(look, "grow")}>
      <span className={clsx("truncate", succeeded && "max-w-3/5 shrink-0")}>{written}</span>
      {succeeded && (
        <span className="truncate text-faint">
          <span className="font-sans">→</span>{" "}
          {end.fullLength ? String(end.result).slice(0, LINE) : oneLine(end.result)}
        </span>
      )}
    </span>
  );
}

function badges(flags: Flag[]): ReactNode {
  return flags.map((flag) => <FlagBadge key={flag.label} flag={flag} />);
}

/** The lines under a row's bar: what went in and out, then each thing that went wrong. */
export function RowDetail({ row, isAnswer }: { row: Row; isAnswer: boolean }): ReactNode {
  const flags = flagsOf(row);
  const isQuiet = ({ tone }: Flag): boolean =>
    row.kind !== "note" && (tone === "info" || tone === "injected");
  const quiet = flags.filter(isQuiet);
  const gist = gistOf(row, isAnswer);
  return (
    <>
      {(gist || quiet.length > 0) && (
        <div className="flex flex-wrap items-center gap-x-1.5 gap-y-0.5">
          {gist && <span className="flex min-w-0 grow basis-32">{gist}</span>}
          {badges(quiet)}
        </div>
      )}
      {flags
        .filter((flag) => !isQuiet(flag))
        .map((flag) => (
          <p key={flag.tone + flag.label} className="wrap-anywhere line-clamp-2 leading-5">
            <span className="mr-1.5 inline-flex max-w-full align-middle">
              <FlagBadge flag={flag} />
            </span>
            <InlineCode text={flag.message?.slice(0, LINE) ?? ""} />
          </p>
        ))}
    </>
  );
}
