import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { queries } from "@/components/api/client";
import { BudgetFields } from "@/components/budget/budget-fields";
import { EstimateLine } from "@/components/budget/estimate-line";
import { useProject } from "@/components/project/store";
import { useSavedQuery } from "@/components/project/use-saved-query";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import type { Budget, RerunBaseline } from "@/lib/domain/experiment";
import { modelLabel } from "@/lib/models/providers";
import { plural } from "@/lib/utils/phrases";
import { AgentNotice } from "./agent-notice";
import { useAgent } from "./use-agent";

type Props = {
  against: RerunBaseline;
  budget: Budget;
  onChange: (budget: Budget) => void;
  onRun: () => void;
  onClose: () => void;
};

/** Shows what a run of the cases will spend, and on whose loop, before it does. */
export default function RerunBudgetDialog(props: Props): ReactNode {
  const { against, budget, onChange, onRun, onClose } = props;
  const projectId = useProject((state) => state.projectId);
  const project = useProject((state) => state.project);
  const { agent } = useAgent();
  const estimate = useSavedQuery(
    queries.experiments.estimateRerun.queryOptions({
      input: { projectId, against, budget, agent },
    }),
  );
  const isReady = estimate.value !== undefined && !estimate.loading;
  return (
    <Dialog
      title={`Run ${plural(project.cases.length, "case")}`}
      description={`${agent ? "Your agent, with " : ""}${modelLabel(project.model)}`}
      onClose={onClose}
    >
      <Form className="grid grid-cols-2 gap-3" onSubmit={onRun}>
        <div className="col-span-full empty:hidden">
          <AgentNotice isBrief />
        </div>
        <BudgetFields hasFocus budget={budget} onChange={onChange} />
        <ErrorCallout error={estimate.error} className="col-span-full" />
        <div className="col-span-full flex min-h-13 flex-wrap items-center gap-3 border-t pt-3">
          <div role="status" aria-label="Estimate" className="grow basis-56">
            <EstimateLine estimate={estimate.value} otherwise={!estimate.error && "Estimating…"} />
          </div>
          <Button type="submit" variant="primary" disabled={!isReady}>
            <ListChecks /> Run cases
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
