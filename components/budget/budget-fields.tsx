import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { NumberInput } from "@/components/ui/number-input";
import type { Budget } from "@/lib/domain/experiment";

export function BudgetFields({
  budget,
  onChange,
  hasFocus,
}: {
  budget: Budget;
  onChange: (budget: Budget) => void;
  /** In a dialog, the first field gets the focus. */
  hasFocus?: boolean;
}): ReactNode {
  return (
    <>
      <Field label="Budget in dollars">
        <NumberInput
          min={0}
          step="any"
          data-autofocus={hasFocus}
          placeholder="None"
          value={budget.usd}
          onChange={(usd) => onChange({ ...budget, usd })}
        />
      </Field>
      <Field label="Budget in model calls">
        <NumberInput
          min={0}
          placeholder="None"
          value={budget.modelCalls}
          onChange={(modelCalls) => onChange({ ...budget, modelCalls })}
        />
      </Field>
      <p className="col-span-full text-faint text-xs">
        A model call is made only if the budget has room for it. Dollars can go over only when a
        reply costs more than expected.
      </p>
    </>
  );
}
