import type { ComponentProps, ReactNode } from "react";
import { Field, type FieldText } from "./field";
import { Select } from "./input";

type Props = Omit<FieldText, "error"> &
  Omit<ComponentProps<typeof Select>, "onChange"> & { onChange: (value: string) => void };

export function SelectField({ label, hint, inline, onChange, ...props }: Props): ReactNode {
  return (
    <Field {...{ label, hint, inline }}>
      <Select {...props} onChange={({ target }) => onChange(target.value)} />
    </Field>
  );
}
