import { skipToken, useQuery } from "@tanstack/react-query";
import { Square } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { queries } from "@/components/api/client";
import { BudgetFields } from "@/components/budget/budget-fields";
import { EstimateLine } from "@/components/budget/estimate-line";
import { modelOfRun } from "@/components/project/model-of-run";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { Select } from "@/components/ui/input";
import { Spinner } from "@/components/ui/spinner";
import type { Budget } from "@/lib/domain/experiment";
import type { RunView } from "@/lib/domain/run";
import { callText, spendingText, UNSTEADY_TEXT } from "@/lib/experiments/why/why-words";
import { isFree, modelLabel } from "@/lib/models/providers";
import { uniqueBy } from "@/lib/utils/collections";
import { ExplanationView } from "./explanation-view";
import { useExplanation } from "./use-explanation";

type Props = {
  run: RunView;
  step: number;
  title: string;
  calledInRun: string | null;
  onKept: (toolId?: string) => void;
  onClose: () => void;
};

export default function WhyDialog({
  run,
  step,
  title,
  calledInRun,
  onKept,
  onClose,
}: Props): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const project = useProject((state) => state.project);
  const tools = useProject(({ analysis }) => analysis.edited);
  const own = modelOfRun(run, project);
  const models = uniqueBy([own, project.model, own], modelLabel);
  const [modelAt, setModelAt] = useState(0);
  const [expected, setExpected] = useState<string>();
  const [budget, setBudget] = useState<Budget>({});
  const [startedFor, setStartedFor] = useState<string>();
  const { explanation, error, busy, start, stop } = useExplanation();
  const model = models[modelAt] ?? own;
  const asking = { projectId, runId: run.id, step, model, expected };
  const choices = `${modelAt} ${expected}`;
  const hasStarted = startedFor === choices;

  function begin(): void {
    setStartedFor(choices);
    start(asking, budget);
  }
  useEffect(() => (isFree(model) ? begin() : stop()), [choices]);
  const estimate = useQuery(
    queries.why.estimate.queryOptions({
      input: hasStarted || isFree(model) ? skipToken : { ...asking, budget },
    }),
  );
  const shown = hasStarted ? explanation : undefined;
  const canGoOn =
    hasStarted && !busy && (!shown || (shown.stopped && shown.stopped.by !== "limit"));

  return (
    <Dialog
      size="lg"
      title={title}
      description="Takes sentences, parameters and other tools away, and asks again. No tool runs."
      onClose={onClose}
      footer={
        <>
          <p className="flex grow items-center gap-2 text-muted text-xs">
            {busy && <Spinner label="Asking" />}
            {[modelLabel(model), shown && spendingText(shown)].filter(Boolean).join(" · ")}
          </p>
          {busy && (
            <Button onClick={stop}>
              <Square /> Stop
            </Button>
          )}
          {canGoOn && (
            <Button onClick={isFree(model) ? begin : () => setStartedFor(undefined)}>Go on</Button>
          )}
          {!hasStarted && !isFree(model) && (
            <Button variant="primary" disabled={!estimate.data} onClick={begin}>
              Find out
            </Button>
          )}
        </>
      }
    >
      <div className="flex flex-col gap-3">
        <div className="flex flex-wrap gap-2">
          <Select
            aria-label="The tool that you expected"
            className="max-w-full"
            value={expected ?? ""}
            onChange={({ target }) => setExpected(target.value || undefined)}
          >
            <option value="">Expected another tool?</option>
            {tools.map(
              ({ id, name }) =>
                name !== calledInRun && (
                  <option key={id} value={name}>
                    Expected {name}
                  </option>
                ),
            )}
          </Select>
          {models.length > 1 && (
            <Select
              aria-label="The model to ask"
              className="max-w-full"
              value={modelAt}
              onChange={({ target }) => setModelAt(Number(target.value))}
            >
              {models.map((each, at) => (
                <option key={modelLabel(each)} value={at}>
                  Ask {modelLabel(each)}
                </option>
              ))}
            </Select>
          )}
        </div>
        {!hasStarted && !isFree(model) && (
          <>
            <div className="grid grid-cols-2 gap-3">
              <BudgetFields budget={budget} onChange={setBudget} />
            </div>
            <EstimateLine estimate={estimate.data} otherwise={!estimate.error && "Estimating…"} />
            <ErrorCallout error={estimate.error} />
          </>
        )}
        {hasStarted && <ErrorCallout error={error} />}
        {shown && shown.called !== calledInRun && (
          <Callout
            tone="wait"
            message={`In the run it called ${callText(calledInRun)}. What follows explains the choice that it makes now, at temperature 0.`}
          />
        )}
        {shown?.isUnsteady && <Callout tone="wait" message={UNSTEADY_TEXT} />}
        {shown?.stopped && !busy && (
          <Callout
            tone={shown.stopped.by === "error" ? "failure" : "neutral"}
            message={shown.stopped.reason}
          />
        )}
        {shown && (
          <ExplanationView
            asking={asking}
            explanation={shown}
            isFree={isFree(model)}
            busy={busy}
            onKept={onKept}
          />
        )}
      </div>
    </Dialog>
  );
}
