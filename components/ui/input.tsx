import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input autoComplete="off" className={clsx("control h-7", className)} {...props} />;
}

/** It grows with its text: bound it with `min-h-*` and `max-h-*`. */
export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  return (
    <textarea
      className={clsx("control field-sizing-content block w-full resize-none py-1.5", className)}
      {...props}
    />
  );
}

/** `options` come after the `children`, such as an option that chooses nothing. */
type SelectProps = ComponentProps<"select"> & {
  options?: [value: string | number, label: string][];
};

export function Select({ className, children, options, ...props }: SelectProps): ReactNode {
  return (
    <select className={clsx("control h-7 truncate", className)} {...props}>
      {children}
      {options?.map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
