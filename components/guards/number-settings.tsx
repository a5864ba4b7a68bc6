import type { ReactNode } from "react";
import { NumberField } from "@/components/ui/number-input";
import type { NumberSetting } from "@/lib/domain/guard-table";

type Values = Record<string, unknown>;
type Props = {
  numberSettings: NumberSetting[];
  values: Values;
  onChange: (changes: Values) => void;
};

export function NumberSettings({ numberSettings, values, onChange }: Props): ReactNode {
  return (
    <div className="grid grid-cols-3 gap-2">
      {numberSettings.map(({ key, label, scale, optional }) => {
        const value = values[key];
        return (
          <NumberField
            key={key}
            label={label}
            required={!optional}
            placeholder={optional ? "None" : undefined}
            min={scale ? 0.001 : 1}
            step={scale ? "any" : 1}
            value={typeof value === "number" ? value / (scale ?? 1) : undefined}
            onChange={(shown) => onChange({ [key]: shown && shown * (scale ?? 1) })}
          />
        );
      })}
    </div>
  );
}
