import { skipToken, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { queries } from "@/components/api/client";
import { modelOfRun } from "@/components/project/model-of-run";
import { useProject } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { useNavigate } from "@/components/ui/navigation";
import { TextareaField } from "@/components/ui/text-field";
import { activeVariant } from "@/lib/domain/new-project";
import type { RunView } from "@/lib/domain/run";
import { beforeStep } from "@/lib/trace/fork";
import type { CallRow } from "@/lib/trace/timeline/rows";
import { importOf } from "@/lib/trace/timeline/timeline";
import { parseJson, stringifyJson } from "@/lib/utils/json";
import { compareUrl } from "./compare-url";
import { startRun } from "./run-requests";
import { type RunOverrides, SideFields } from "./side-fields";

type Props = {
  run: RunView;
  /** The first step to run again. */
  step: number;
  /** A call of the step before, whose result is to change. */
  call?: CallRow;
  onClose: () => void;
};

export default function ForkDialog({ run, step, call, onClose }: Props): ReactNode {
  const navigate = useNavigate();
  const projectId = useProject((state) => state.projectId);
  const project = useProject((state) => state.project);
  const { run: attempt, busy, error } = useSavedOperation();
  const from = beforeStep(run, step);
  const [side, setSide] = useState<RunOverrides>({
    variant: activeVariant(project),
    model: modelOfRun(run, project),
  });
  const [message, setMessage] = useState(from.prompt ?? "");

  const whole = useQuery(
    queries.runs.event.queryOptions({
      input: call?.end?.fullLength ? { runId: run.id, seq: call.end.seq } : skipToken,
    }),
  );
  const end = call?.end?.fullLength ? whole.data : call?.end;
  const got = end?.type === "call-end" ? (end.sent ?? end.result) : undefined;
  const [typed, setTyped] = useState<string>();
  const resultText = typed ?? (typeof got === "string" ? got : (stringifyJson(got, 2) ?? ""));
  const [isError, setIsError] = useState(call?.end?.outcome !== "ok");

  async function fork(): Promise<void> {
    const result = call && {
      callId: call.start.callId,
      result: parseJson(resultText) ?? resultText,
      isError,
    };
    const forkId = await attempt(() =>
      startRun({
        ...from,
        ...side,
        projectId,
        prompt: message.trim() ? message : from.prompt && "",
        result: result ?? from.result,
        repeats: run.id,
        // Faults and generated mocks follow the seed, and are not what is being compared.
        seed: importOf(run.events) ? undefined : run.options.seed,
      }),
    );
    if (!forkId) return;
    onClose();
    navigate(compareUrl(projectId, run.id, forkId));
  }

  return (
    <Dialog
      title={
        call
          ? `Change the result of ${call.start.name}`
          : step > 1
            ? "Rerun from here"
            : "Rerun this turn"
      }
      description={`${step > 1 || run.parent ? "What came before is reused, and none of it runs again. " : ""}You then see both runs side by side.`}
      onClose={onClose}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" disabled={busy || whole.isLoading} onClick={fork}>
            Rerun and compare
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-3">
        {call ? (
          <>
            <TextareaField
              label="Result"
              hint="JSON or plain text. The model reads it in place of what the tool returned."
              code
              data-autofocus
              disabled={whole.isLoading}
              className="max-h-72 min-h-24"
              value={resultText}
              onChange={setTyped}
            />
            <Checkbox label="Send it as an error" checked={isError} onChange={setIsError} />
          </>
        ) : (
          <TextareaField
            label={from.prompt === undefined ? "A message to add (optional)" : "Message"}
            data-autofocus
            className="max-h-48 min-h-14"
            value={message}
            onChange={setMessage}
          />
        )}
        <SideFields value={side} onChange={setSide} />
        <ErrorCallout error={error ?? whole.error} />
      </div>
    </Dialog>
  );
}
