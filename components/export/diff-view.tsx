import clsx from "clsx";
import { type ReactNode, useMemo } from "react";
import { plural } from "@/lib/utils/phrases";
import { type DiffFile, type DiffRow, diffFiles } from "./diff-rows";

/** Showing more than this would make the page slow. */
const MOST_ROWS = 2_000;

const LOOKS = {
  same: { sign: "", row: "text-muted", mark: "" },
  removed: { sign: "−", row: "bg-failure-soft", mark: "bg-failure/20" },
  added: { sign: "+", row: "bg-success-soft", mark: "bg-success/20" },
};
const NUMBER = "w-px select-none whitespace-nowrap pl-2 text-right text-muted tabular-nums";

function Row({ row: { kind, before, after, pieces } }: { row: DiffRow }): ReactNode {
  if (kind === "gap") {
    return (
      <tr className="border-y bg-canvas text-muted">
        <td colSpan={4} className="select-none px-2">
          ⋯
        </td>
      </tr>
    );
  }
  const { sign, row, mark } = LOOKS[kind];
  return (
    <tr className={clsx("align-top", row)}>
      <td className={clsx(NUMBER, "max-sm:hidden")}>{before}</td>
      <td className={NUMBER}>{after}</td>
      <td className="w-px select-none px-2">{sign}</td>
      <td className="wrap-anywhere whitespace-pre-wrap pr-2">
        {pieces.map(({ text, changed }, index) => (
          <span key={index} className={clsx(changed && ["rounded-xs", mark])}>
            {text}
          </span>
        ))}
      </td>
    </tr>
  );
}

function FileDiff({ file: { path, added, removed, rows } }: { file: DiffFile }): ReactNode {
  return (
    <figure
      aria-label={`Changes to ${path}`}
      className="shrink-0 overflow-hidden rounded-md border bg-surface text-xs"
    >
      <figcaption className="flex h-8 items-center gap-2 border-b bg-canvas px-2.5 font-mono">
        <span className="grow truncate font-medium">{path}</span>
        <span className="text-success">+{added}</span>
        <span className="text-failure">−{removed}</span>
      </figcaption>
      <table className="w-full font-mono leading-5">
        <tbody>
          {rows.slice(0, MOST_ROWS).map((row, index) => (
            <Row key={index} row={row} />
          ))}
        </tbody>
      </table>
      {rows.length > MOST_ROWS && (
        <p className="border-t px-2.5 py-1.5 text-muted">
          {plural(rows.length - MOST_ROWS, "more line")} not shown
        </p>
      )}
    </figure>
  );
}

/** Draws a unified diff of any number of files. */
export function DiffView({ diff }: { diff: string }): ReactNode {
  const files = useMemo(() => diffFiles(diff), [diff]);
  return (
    <div className="flex min-w-0 flex-col gap-2">
      {files.map((file, index) => (
        <FileDiff key={index} file={file} />
      ))}
    </div>
  );
}
