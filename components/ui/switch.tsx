import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

export type ToggleProps = Omit<ComponentProps<"input">, "onChange" | "type" | "checked"> & {
  checked: boolean;
  onChange: (checked: boolean) => void;
  /** Without one, give an `aria-label`. */
  label?: ReactNode;
};

export function Switch({ label, onChange, className, ...props }: ToggleProps): ReactNode {
  return (
    <label className={clsx("inline-flex cursor-pointer items-center gap-2", className)}>
      <span className="relative flex shrink-0">
        <input
          type="checkbox"
          role="switch"
          aria-checked={props.checked}
          className="peer h-4 w-7 cursor-pointer appearance-none rounded-full bg-faint/60 outline-offset-2 transition-colors checked:bg-accent disabled:opacity-50"
          onChange={({ target }) => onChange(target.checked)}
          {...props}
        />
        <span className="pointer-events-none absolute top-0.5 left-0.5 size-3 rounded-full bg-surface transition-transform peer-checked:translate-x-3" />
      </span>
      {label}
    </label>
  );
}
