import clsx from "clsx";
import type { ReactNode } from "react";
import type { ToggleProps } from "./switch";

export function Checkbox({ label, onChange, className, ...props }: ToggleProps): ReactNode {
  return (
    <label className={clsx("inline-flex cursor-pointer items-center gap-2", className)}>
      <input
        type="checkbox"
        className="size-3.5 shrink-0 accent-accent outline-offset-2"
        onChange={({ target }) => onChange(target.checked)}
        {...props}
      />
      {label}
    </label>
  );
}
