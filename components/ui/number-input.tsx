"use client";

import clsx from "clsx";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Field, type FieldText } from "./field";
import { Input } from "./input";

type Props = Omit<ComponentProps<"input">, "value" | "onChange" | "type"> & {
  value: number | undefined;
  /** Called only with nothing, or a number that fits `min`, `max` and `step` (1 unless given). */
  onChange: (value: number | undefined) => void;
};

export function NumberInput({ value, onChange, className, ...props }: Props): ReactNode {
  const [draft, setDraft] = useState<{ text: string; valid: boolean }>();
  return (
    <Input
      type="number"
      className={clsx("tabular-nums", className)}
      value={draft?.text ?? value ?? ""}
      aria-invalid={draft?.valid === false}
      onChange={({ target }) => {
        const { valid } = target.validity;
        setDraft({ text: target.value, valid });
        if (valid) onChange(target.value === "" ? undefined : target.valueAsNumber);
      }}
      onBlur={() => setDraft(undefined)}
      {...props}
    />
  );
}

export function NumberField({
  label,
  inline,
  ...props
}: Props & Pick<FieldText, "label" | "inline">): ReactNode {
  return (
    <Field label={label} inline={inline}>
      <NumberInput {...props} />
    </Field>
  );
}
