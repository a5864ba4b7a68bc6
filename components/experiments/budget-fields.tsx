import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { NumberInput } from "@/components/ui/number-input";
import type { Budget } from "@/lib/domain/experiment";

export function BudgetFields({
  budget,
  onChange,
}: {
  budget: Budget;
  onChange: (budget: Budget) => void;
}): ReactNode {
  return (
    <>
      <Field label="Budget in dollars">
        <NumberInput
          min={0.0001}
          step="any"
          placeholder="None"
          value={budget.usd}
          onChange={(usd) => onChange({ ...budget, usd })}
        />
      </Field>
      <Field label="Budget in model calls">
        <NumberInput
          min={1}
          placeholder="None"
          value={budget.modelCalls}
          onChange={(modelCalls) => onChange({ ...budget, modelCalls })}
        />
      </Field>
      <p className="col-span-full text-faint text-xs">
        No run starts once a budget is spent. Those under way finish, and may pass it.
      </p>
    </>
  );
}
