import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { queries } from "@/components/api/client";
import { Button, buttonClass } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { Spinner } from "@/components/ui/spinner";
import { TextareaField, TextField } from "@/components/ui/text-field";
import type { RunChoice } from "@/lib/domain/run";
import { plural } from "@/lib/utils/phrases";

type Props = { projectId: string; choice: RunChoice; onClose: () => void };

export default function TracesDialog({ projectId, choice, onClose }: Props): ReactNode {
  const [content, setContent] = useState(false);
  const [endpoint, setEndpoint] = useState("");
  const [headers, setHeaders] = useState("");
  const {
    mutate,
    data: sent,
    isPending: busy,
    error,
  } = useMutation(queries.traces.send.mutationOptions());
  const route = `/api/projects/${projectId}/traces`;

  const send = (): void => mutate({ projectId, runs: choice, content, endpoint, headers });

  return (
    <Dialog
      title={`Export ${choice === "all" ? "all runs" : plural(choice.length, "run")} to OpenTelemetry`}
      description="Each run that has ended is one GenAI trace, with a span for each model step and each call."
      onClose={onClose}
      footer={
        <>
          <a download href={`${route}?runs=${choice}&content=${content}`} className={buttonClass()}>
            <Download />
            Download a file
          </a>
          <Button variant="primary" disabled={busy || !endpoint.trim()} onClick={send}>
            {busy && <Spinner label="Sending" />}
            Send
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
        <div>
          <Checkbox label="Include content" checked={content} onChange={setContent} />
          <p className="pl-5.5 text-faint text-xs">
            Messages, tool definitions, arguments and results, with keys masked. Without it, only
            names, times, tokens and outcomes are exported.
          </p>
        </div>
        <TextField
          label="OTLP endpoint"
          hint="OTLP over HTTP, as JSON. Whetstone's server sends it."
          data-autofocus
          className="font-mono text-xs"
          placeholder="http://localhost:4318"
          value={endpoint}
          onChange={setEndpoint}
        />
        <TextareaField
          label="Headers"
          hint="One per line, if the endpoint needs any. They are not saved."
          code
          className="max-h-28"
          placeholder="Authorization: Bearer …"
          value={headers}
          onChange={setHeaders}
        />
        <ErrorCallout error={error} />
        <div role="status" className="empty:hidden">
          {sent && (
            <Callout tone="success">
              Sent {plural(sent.runs, "run")} as {plural(sent.spans, "span")}.
            </Callout>
          )}
        </div>
      </div>
    </Dialog>
  );
}
