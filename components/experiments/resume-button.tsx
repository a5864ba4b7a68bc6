import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { BudgetFields } from "@/components/budget/budget-fields";
import { Button } from "@/components/ui/button";
import { Form } from "@/components/ui/form";
import { Popover } from "@/components/ui/popover";
import type { Budget, ExperimentStatus, Progress } from "@/lib/domain/experiment";
import { spentText } from "./progress-line";

type Props = {
  view: {
    status: ExperimentStatus;
    plan: { budget: Budget };
    progress: Pick<Progress, "modelCalls" | "costUsd">;
  };
  disabled: boolean;
  onResume: (budget?: Budget) => void;
};

export function ResumeButton({ view, disabled, onResume }: Props): ReactNode {
  const [budget, setBudget] = useState(view.plan.budget);
  const isRaised = (["usd", "modelCalls"] as const).some(
    (limit) => (budget[limit] ?? Infinity) > (view.plan.budget[limit] ?? Infinity),
  );
  const label = (
    <>
      <Play /> {view.status === "completed" ? "Retry the outages" : "Resume"}
    </>
  );
  if (view.status !== "budget") {
    return (
      <Button variant="primary" disabled={disabled} onClick={() => onResume()}>
        {label}
      </Button>
    );
  }
  return (
    <Popover
      label="A new budget"
      align="end"
      trigger={
        <Button variant="primary" disabled={disabled}>
          {label}
        </Button>
      }
    >
      {(close) => (
        <Form
          className="grid grid-cols-2 gap-3"
          onSubmit={() => {
            close();
            onResume(budget);
          }}
        >
          <p className="col-span-2 text-muted">
            Spent so far: {spentText(view.progress)}. Raise the total, or clear it.
          </p>
          <BudgetFields budget={budget} onChange={setBudget} />
          <Button type="submit" disabled={!isRaised} variant="primary" className="col-start-2">
            Continue
          </Button>
        </Form>
      )}
    </Popover>
  );
}
