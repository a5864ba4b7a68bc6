import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { InlineCode } from "@/components/ui/inline-code";
import { Link } from "@/components/ui/navigation";
import type { ImportReport } from "@/lib/domain/transcript-import";
import { plural } from "@/lib/utils/phrases";

export function ImportSummary({ report }: { report: ImportReport }): ReactNode {
  const { opens, transcripts, calls, failedCalls, diagnoses, unread, problems, notes } = report;
  return (
    <div className="flex flex-col gap-2">
      {opens && (
        <Callout tone="success" title={`Imported ${plural(transcripts, "transcript")}`}>
          {plural(calls, "call")}, {failedCalls.toLocaleString("en")} failed.
          {diagnoses.length === 0 && " Nothing was diagnosed."}
        </Callout>
      )}
      {(unread > 0 || !opens) && (
        <Callout
          tone="failure"
          title={
            opens
              ? `${unread.toLocaleString("en")} could not be read`
              : "No transcript could be read"
          }
        >
          <ul className="text-xs">
            {problems.map((problem, index) => (
              <li key={index}>
                <InlineCode text={problem} />
              </li>
            ))}
            {unread > problems.length && (
              <li>And {(unread - problems.length).toLocaleString("en")} more.</li>
            )}
            {unread === 0 && <li>There is no message here, and no span with GenAI attributes.</li>}
          </ul>
        </Callout>
      )}
      {notes.map((note) => (
        <Callout key={note} message={note} />
      ))}
      {diagnoses.map(({ title, count, examples }, index) => (
        <Disclosure
          key={title}
          defaultOpen={index === 0}
          summary={
            <>
              {title} <Badge tone="wait">{count.toLocaleString("en")}</Badge>
            </>
          }
        >
          <ul className="wrap-anywhere flex flex-col gap-1 pl-4.5 text-xs">
            {examples.map(({ runId, place, message }) => (
              <li key={runId + message}>
                <Link href={`/p/${opens?.projectId}?run=${runId}`} className="link mr-2">
                  {place || "Open"}
                </Link>
                <InlineCode text={message} />
              </li>
            ))}
            {count > examples.length && (
              <li className="text-muted">
                And {(count - examples.length).toLocaleString("en")} more, which{" "}
                <code>whetstone diagnose</code> lists.
              </li>
            )}
          </ul>
        </Disclosure>
      ))}
    </div>
  );
}
