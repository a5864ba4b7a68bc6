import clsx from "clsx";
import type { ReactNode } from "react";

export type FieldText = {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  /** The label on the left, the control on the right. */
  inline?: boolean;
};

type Props = FieldText & {
  className?: string;
  /** One control, which the label names. */
  children: ReactNode;
};

export function Field({ label, hint, error, inline, className, children }: Props): ReactNode {
  return (
    <div className={clsx("flex min-w-0 flex-col gap-1", className)}>
      {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
      <label
        className={clsx("flex", inline ? "items-center justify-between gap-3" : "flex-col gap-1")}
      >
        <span className={inline ? undefined : "eyebrow"}>{label}</span>
        {children}
      </label>
      {hint && <p className="text-faint text-xs">{hint}</p>}
      {error && (
        <p role="alert" className="text-failure text-xs">
          {error}
        </p>
      )}
    </div>
  );
}
