import type { ReactNode } from "react";
import { SelectField } from "@/components/ui/select-field";

const DAYS = { 0: "When revoked", 1: "After a day", 7: "After a week", 30: "After 30 days" };

type Props = { days: number | undefined; onChange: (days: number | undefined) => void };

export function ExpiryField({ days = 0, onChange }: Props): ReactNode {
  return (
    <SelectField
      inline
      label="Links expire"
      value={days}
      onChange={(choice) => onChange(Number(choice) || undefined)}
      options={Object.entries(DAYS)}
    />
  );
}
