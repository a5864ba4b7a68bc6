import type { ReactNode } from "react";
import { FixList } from "@/components/fixes/fix-list";
import { Callout } from "@/components/ui/callout";
import { InlineCode } from "@/components/ui/inline-code";
import type { Fix } from "@/lib/domain/insights";
import type { ImportReport } from "@/lib/domain/transcript-import";
import { plural } from "@/lib/utils/phrases";

type Props = { report: ImportReport; onLeave: (place: Fix["place"]) => void };

export function ImportSummary({ report, onLeave }: Props): ReactNode {
  const { opens, transcripts, calls, failedCalls, unread, problems, notes } = report;
  return (
    <div className="flex flex-col gap-2">
      {opens && (
        <Callout tone="success" title={`Imported ${plural(transcripts, "transcript")}`}>
          {plural(calls, "call")}, {failedCalls.toLocaleString("en")} failed.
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
      {opens && (
        <div className="mt-2">
          <FixList
            projectId={opens.projectId}
            scope="origin=imported"
            hint="The project's imported and recorded runs, grouped by what went wrong."
            onLeave={onLeave}
          />
        </div>
      )}
    </div>
  );
}
