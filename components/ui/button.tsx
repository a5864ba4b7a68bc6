import clsx from "clsx";
import { X } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

const VARIANTS = {
  primary: "bg-accent text-on-accent hover:brightness-110",
  secondary: "border border-line-strong bg-surface text-ink hover:bg-hover",
  ghost: "text-muted hover:bg-hover hover:text-ink aria-expanded:bg-hover",
  danger: "border border-line-strong bg-surface text-failure hover:bg-failure-soft",
};
const SIZES = { sm: "h-6 gap-1 px-2 text-xs", md: "h-7 gap-1.5 px-2.5 text-sm" };
const BASE =
  "inline-flex shrink-0 items-center justify-center whitespace-nowrap rounded-md font-medium transition-colors disabled:pointer-events-none disabled:opacity-50";

type Look = { variant?: keyof typeof VARIANTS; size?: keyof typeof SIZES };
export type ButtonProps = ComponentProps<"button"> & Look;

/** For a link that should look like a button. */
export function buttonClass({ variant = "secondary", size = "md" }: Look = {}): string {
  return clsx(BASE, VARIANTS[variant], SIZES[size]);
}

export function Button({ variant, size, className, ...props }: ButtonProps): ReactNode {
  return (
    <button type="button" className={clsx(buttonClass({ variant, size }), className)} {...props} />
  );
}

export function IconButton({
  label,
  variant = "ghost",
  size = "md",
  className,
  ...props
}: ButtonProps & { label: string }): ReactNode {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(BASE, VARIANTS[variant], size === "sm" ? "size-6" : "size-7", className)}
      {...props}
    />
  );
}

/** Takes an item out of a list. */
export function RemoveButton(props: ButtonProps & { label: string }): ReactNode {
  return (
    <IconButton {...props}>
      <X />
    </IconButton>
  );
}
