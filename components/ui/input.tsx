import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** `code` is for names, addresses and JSON: a monospace font, and no spell check. */
type Code = { code?: boolean };

const CODE = "font-mono text-xs";

export function Input({ code, className, ...props }: ComponentProps<"input"> & Code): ReactNode {
  const look = clsx("control h-7", code && CODE, className);
  return (
    <input autoComplete="off" spellCheck={code ? false : undefined} className={look} {...props} />
  );
}

/** It grows with its text: bound it with `min-h-*` and `max-h-*`. */
export function Textarea({
  code,
  className,
  ...props
}: ComponentProps<"textarea"> & Code): ReactNode {
  const look = "control field-sizing-content block w-full resize-none py-1.5";
  return (
    <textarea
      spellCheck={code ? false : undefined}
      className={clsx(look, code && CODE, className)}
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
