import type { ReactNode } from "react";
import { NumberField } from "@/components/ui/number-input";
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
      <NumberField
        label="Budget in dollars"
        min={0}
        step="any"
        data-autofocus={hasFocus}
        placeholder="None"
        value={budget.usd}
        onChange={(usd) => onChange({ ...budget, usd })}
      />
      <NumberField
        label="Budget in model calls"
        min={0}
        placeholder="None"
        value={budget.modelCalls}
        onChange={(modelCalls) => onChange({ ...budget, modelCalls })}
      />
      {budget.usd !== undefined && (
        <p className="col-span-full text-faint text-xs">
          A model call is made only if the budget has room for it. Dollars can go over only when a
          reply costs more than expected.
        </p>
      )}
    </>
  );
}
