import type { ComponentProps, ReactNode } from "react";
import { Field, type FieldText } from "./field";
import { Input, Textarea } from "./input";

type Props<Control> = Omit<FieldText, "inline"> &
  Omit<Control, "onChange"> & { onChange: (text: string) => void };
type InputProps = Props<ComponentProps<typeof Input>>;
type TextareaProps = Props<ComponentProps<typeof Textarea>>;

export function TextField({ label, hint, error, onChange, ...props }: InputProps): ReactNode {
  return (
    <Field {...{ label, hint, error }}>
      <Input {...props} onChange={({ target }) => onChange(target.value)} />
    </Field>
  );
}

export function TextareaField({
  label,
  hint,
  error,
  onChange,
  ...props
}: TextareaProps): ReactNode {
  return (
    <Field {...{ label, hint, error }}>
      <Textarea {...props} onChange={({ target }) => onChange(target.value)} />
    </Field>
  );
}
