import { type ReactNode, useState } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import { NumberField } from "@/components/ui/number-input";
import type { Price } from "@/lib/domain/model";

const SIDES = [
  ["input", "Input price ($)"],
  ["output", "Output price ($)"],
] as const;

type Props = { price?: Price; onChange: (price: Price | undefined) => void };

export function PriceFields({ price, onChange }: Props): ReactNode {
  // Half a price is not saved: the missing half would count as free.
  const [half, setHalf] = useState<Partial<Price>>({});
  const shown = price ?? half;

  function change(typed: Partial<Price>): void {
    const { input, output } = typed;
    const isWhole = input !== undefined && output !== undefined;
    setHalf(isWhole ? {} : typed);
    onChange(isWhole ? { input, output } : undefined);
  }

  return (
    <Disclosure
      className="-mb-1 border-t pt-2"
      summary={price ? `Price ($${price.input} in, $${price.output} out)` : "Price"}
    >
      <div className="grid grid-cols-2 gap-x-3 gap-y-2 pb-1">
        {SIDES.map(([side, label]) => (
          <NumberField
            key={side}
            label={label}
            min={0}
            step="any"
            placeholder="Not set"
            value={shown[side]}
            onChange={(amount) => change({ ...shown, [side]: amount })}
          />
        ))}
        <p className="col-span-2 text-faint text-xs">
          For a million tokens. Give both, and costs and budgets use them in place of the list
          price. For a model that is free, give 0 and 0.
        </p>
      </div>
    </Disclosure>
  );
}
