"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { moveFocus } from "./arrow-keys";

export type ChoiceProps<Value extends string> = {
  /** Names the group for screen readers. */
  label: string;
  options: readonly { value: Value; label: ReactNode }[];
  value: Value;
  onChange: (value: Value) => void;
  className?: string;
};

/** The strip alone: render the chosen content yourself, in an element with `role="tabpanel"`. */
export function Tabs<Value extends string>({
  label,
  options,
  value,
  onChange,
  className,
}: ChoiceProps<Value>): ReactNode {
  return (
    <div
      role="tablist"
      aria-label={label}
      className={clsx("flex min-w-0 shrink-0 overflow-x-auto", className)}
      onKeyDown={(event) => moveFocus(event, "horizontal")?.click()}
    >
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          role="tab"
          aria-selected={option.value === value}
          tabIndex={option.value === value ? 0 : -1}
          className="relative flex min-h-8 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap px-2.5 font-medium text-muted -outline-offset-4 after:absolute after:inset-x-2.5 after:bottom-0 after:h-0.5 hover:text-ink aria-selected:text-ink aria-selected:after:bg-ink"
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </button>
      ))}
    </div>
  );
}
