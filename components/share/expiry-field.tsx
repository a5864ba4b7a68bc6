import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { Select } from "@/components/ui/input";

const DAYS = { 0: "When revoked", 1: "After a day", 7: "After a week", 30: "After 30 days" };

type Props = { days: number | undefined; onChange: (days: number | undefined) => void };

export function ExpiryField({ days = 0, onChange }: Props): ReactNode {
  return (
    <Field inline label="Links expire">
      <Select
        value={days}
        onChange={({ target }) => onChange(Number(target.value) || undefined)}
        options={Object.entries(DAYS)}
      />
    </Field>
  );
}
