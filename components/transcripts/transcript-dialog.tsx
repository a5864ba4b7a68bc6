import { FileJson } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { api } from "@/components/api/client";
import { useOpenProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { ChooseFiles } from "@/components/ui/choose-files";
import { Dialog } from "@/components/ui/dialog";
import type { Fix } from "@/lib/domain/insights";
import type { ImportReport } from "@/lib/domain/transcript-import";
import { NEW_PROJECT } from "@/lib/domain/transcript-upload";
import { listed, megabytes } from "@/lib/utils/phrases";
import { type Result, resultOf } from "@/lib/utils/result";
import { ImportSummary } from "./import-summary";
import { type Offer, offerTranscripts, useOffer } from "./offer";
import { uploadTranscripts } from "./upload";

const PLACEHOLDER = `{
  "tools": [ … ],
  "messages": [
    { "role": "user", "content": "Where is my order?" },
    { "role": "assistant", "tool_calls": [ … ] },
    …
  ]
}`;
/** A text box with more than this stalls the page. */
const LONGEST_SHOWN = 200_000;

function close(): void {
  useOffer.setState({ offer: undefined });
}

type Props = { offer: Offer; modelOf?: string };

export default function TranscriptDialog({ offer, modelOf = "" }: Props): ReactNode {
  const router = useRouter();
  const current = useOpenProject();
  const projectId = current?.projectId;
  const [makesProject, setMakesProject] = useState(false);
  const stopper = useRef<AbortController>(undefined);
  const [progress, setProgress] = useState<number>();
  const [outcome, setOutcome] = useState<{ of: Offer; result: Result<ImportReport> }>();
  const result = outcome?.of === offer ? outcome.result : undefined;
  const report = result?.ok ? result.value : undefined;
  const opens = report?.opens;
  const busy = progress !== undefined;
  const { text, files } = offer;

  // The dialog must not follow the user to another project.
  useEffect(() => () => void (stopper.current && close()), []);

  function open({ opens, transcripts }: ImportReport): void {
    close();
    const workbench = `/p/${opens?.projectId}`;
    router.push(transcripts > 1 ? `${workbench}/runs` : `${workbench}?run=${opens?.runId}`);
  }

  function leaveFor(place: Fix["place"]): void {
    close();
    if (place && opens?.projectId === projectId) current?.selectTool(place.toolId, place.tab);
  }

  async function start(): Promise<void> {
    stopper.current = new AbortController();
    setProgress(0);
    await current?.saveNow();
    const result = await uploadTranscripts(offer, {
      query: {
        project: makesProject ? NEW_PROJECT : (projectId ?? NEW_PROJECT),
        modelOf: projectId ?? modelOf,
      },
      signal: stopper.current.signal,
      onProgress: setProgress,
    });
    // Even an import that was stopped may have added tools to this project.
    const saved = current && (await resultOf(api.projects.get({ id: current.projectId })));
    if (saved?.ok) current?.takeNewer(saved.value);
    setProgress(undefined);
    setOutcome({ of: offer, result });
    if (
      result.ok &&
      result.value.transcripts === 1 &&
      result.value.unread + result.value.notes.length === 0
    ) {
      open(result.value);
    }
  }

  // With no project open, chosen files leave nothing to decide.
  const startAtOnce = useEffectEvent(() => !current && !busy && files.length > 0 && start());
  useEffect(() => void startAtOnce(), [files]);

  function cancel(): void {
    stopper.current?.abort();
    close();
  }

  const footer = opens ? (
    <Button variant="primary" onClick={() => open(report)}>
      {report.transcripts > 1 ? "See the runs" : "See the run"}
    </Button>
  ) : busy ? (
    <>
      <progress
        aria-label="Importing"
        value={progress < 1 ? progress : undefined}
        className="h-1.5 grow accent-accent"
      />
      <span className="text-muted text-xs tabular-nums">
        {progress < 1 ? `${Math.floor(progress * 100)}%` : "Finishing…"}
      </span>
      <Button onClick={() => stopper.current?.abort()}>Stop</Button>
    </>
  ) : (
    <>
      <ChooseFiles label="Transcript files" addFiles={(files) => offerTranscripts({ files })} />
      <Button variant="primary" disabled={files.length === 0 && !text.trim()} onClick={start}>
        Import and diagnose
      </Button>
    </>
  );

  return (
    <Dialog
      size="lg"
      title="Import transcripts"
      description={
        !opens &&
        "Messages from any major provider or framework, a coding agent's log, or OpenTelemetry spans."
      }
      onClose={cancel}
      footer={footer}
    >
      <div className="flex flex-col gap-2">
        {opens ? null : files.length > 0 || text.length > LONGEST_SHOWN ? (
          <p className="flex items-center gap-2 rounded-md border px-2.5 py-2">
            <FileJson className="text-muted" />
            <span className="wrap-anywhere grow font-mono text-xs">
              {listed(files.map(({ name }) => name)) || "Pasted text"}
            </span>
            <span className="whitespace-nowrap text-faint text-xs">
              {megabytes(files.reduce((sum, { size }) => sum + size, text.length))}
            </span>
          </p>
        ) : (
          <textarea
            data-autofocus
            aria-label="Transcript"
            placeholder={PLACEHOLDER}
            spellCheck={false}
            disabled={busy}
            className="control block h-[min(20rem,40dvh)] w-full resize-none py-2 font-mono text-xs"
            value={text}
            onChange={({ target }) => offerTranscripts({ text: target.value })}
          />
        )}
        {!opens && current && (
          <Checkbox
            label="Import into a new project instead"
            disabled={busy}
            checked={makesProject}
            onChange={setMakesProject}
          />
        )}
        {report && <ImportSummary report={report} onLeave={leaveFor} />}
        {result && !result.ok && <Callout tone="failure">{result.error}</Callout>}
      </div>
    </Dialog>
  );
}
