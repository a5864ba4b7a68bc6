"use client";

import clsx from "clsx";
import { type ReactNode, useId } from "react";
import type { ChoiceProps } from "./tabs";

export function Segmented<Value extends string>({
  label,
  options,
  value,
  onChange,
  className,
}: ChoiceProps<Value>): ReactNode {
  const name = useId();
  return (
    <div
      role="radiogroup"
      aria-label={label}
      className={clsx(
        "inline-flex w-fit max-w-full flex-wrap rounded-md bg-hover p-0.5",
        className,
      )}
    >
      {options.map((option) => (
        <label
          key={option.value}
          className="relative flex h-6 items-center gap-1 whitespace-nowrap rounded px-2 font-medium text-muted text-xs hover:text-ink has-checked:bg-surface has-checked:text-ink has-checked:shadow-xs"
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            className="absolute inset-0 size-full cursor-pointer appearance-none rounded"
            onChange={() => onChange(option.value)}
          />
          {option.label}
        </label>
      ))}
    </div>
  );
}
