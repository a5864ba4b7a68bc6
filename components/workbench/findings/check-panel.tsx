import { FlaskConical } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { BudgetFields } from "@/components/budget/budget-fields";
import { EstimateLine } from "@/components/budget/estimate-line";
import { ProgressLine, spentText } from "@/components/experiments/progress-line";
import { useEstimate } from "@/components/experiments/use-estimate";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { Link } from "@/components/ui/navigation";
import type { Budget } from "@/lib/domain/experiment";
import { activeVariant } from "@/lib/domain/new-project";
import { CHECK_PLAN, casesToCheck } from "@/lib/lint/check-findings";
import { modelLabel } from "@/lib/models/providers";
import type { Check } from "./use-check";

/** What a check will cost and the button that starts it, or why there can be none. */
export function CheckPanel({ check }: { check: Check }): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const project = useProject((state) => state.project);
  const analysis = useProject((state) => state.analysis);
  const [budget, setBudget] = useState<Budget>({});
  const { model, guards } = project;
  const caseIds = useMemo(
    () => casesToCheck(analysis.findings, analysis.edited, project.cases).map(({ id }) => id),
    [analysis, project.cases],
  );
  const variant = activeVariant(project);
  const arms = [{ label: variant.name, variant, model, guards, faults: [] }];
  const canRun = caseIds.length > 0 && model.provider !== "builtin";
  const plan = canRun ? { ...CHECK_PLAN, caseIds, arms, budget } : undefined;
  const estimate = useEstimate(check.busy ? undefined : plan);
  const { view } = check;

  let status: ReactNode = (
    <EstimateLine estimate={estimate.value} otherwise={!estimate.error && "Estimating…"} />
  );
  if (check.busy) status = `Asking ${modelLabel(model)}…`;
  else if (model.provider === "builtin")
    status = "Choose a real model to see which of these it trips over.";
  else if (!canRun) {
    status = (
      <>
        <Link href={`/p/${projectId}/cases`} className="link">
          Add cases
        </Link>{" "}
        for these tools to see which findings your model trips over.
      </>
    );
  }

  return (
    <section aria-label="Check on my model" className="flex w-full flex-col gap-2">
      <ErrorCallout error={check.error ?? estimate.error} />
      {view && <ProgressLine view={view} />}
      <div className="flex flex-wrap items-center gap-3">
        <div role="status" className="grow basis-56 text-muted">
          {status}
        </div>
        {view?.status === "running" ? (
          <Button onClick={check.stop}>Stop</Button>
        ) : (
          <Button
            variant={plan && !view ? "primary" : "secondary"}
            disabled={check.busy || estimate.loading || !estimate.value}
            onClick={() => plan && check.start(plan)}
          >
            <FlaskConical /> Check on my model
          </Button>
        )}
      </div>
      {plan && !check.busy && (
        <div className="flex items-start gap-3">
          <Disclosure summary="Budget" className="grow">
            <div className="grid grid-cols-2 gap-3">
              <BudgetFields budget={budget} onChange={setBudget} />
            </div>
          </Disclosure>
          {view && (
            <Link
              href={`/p/${projectId}/experiments/${view.id}`}
              className="link mt-1 shrink-0 text-xs"
            >
              Last check: {spentText(view.progress)}
            </Link>
          )}
        </div>
      )}
    </section>
  );
}
