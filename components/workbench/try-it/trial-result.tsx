import type { ReactNode } from "react";
import { CodeBlock } from "@/components/code/code-block";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { InlineCode } from "@/components/ui/inline-code";
import type { ToolTrial } from "@/lib/domain/analysis";

export function TrialResult({
  issues,
  reply,
  handler,
  logs,
  notices,
  durationMs,
}: ToolTrial): ReactNode {
  return (
    <section aria-label="Result" className="flex flex-col gap-2">
      {issues.length > 0 && (
        <Callout
          tone="failure"
          title={reply ? undefined : "Invalid arguments, so the tool did not run"}
        >
          {issues.map(({ message }) => (
            <p key={message}>
              <InlineCode text={message} />
            </p>
          ))}
        </Callout>
      )}
      {reply && (
        <div className="flex items-center gap-2 text-faint text-xs">
          <Badge tone={reply.ok ? "success" : "failure"}>{reply.ok ? "ok" : "failed"}</Badge>
          {handler !== "code" && <Badge>{handler}</Badge>}
          {Math.round(durationMs)} ms
        </div>
      )}
      {reply?.ok === true && (
        <CodeBlock label="Returned value" className="max-h-96" value={reply.value} />
      )}
      {reply?.ok === false && <Callout tone="failure">{reply.error.message}</Callout>}
      {notices.map(({ message }) => (
        <Callout key={message}>{message}</Callout>
      ))}
      {logs.length > 0 && (
        <>
          <h4 className="eyebrow">Console</h4>
          <CodeBlock
            label="Console"
            className="max-h-48"
            text={logs.map(({ text }) => text).join("\n")}
          />
        </>
      )}
    </section>
  );
}
