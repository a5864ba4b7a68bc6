import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";

const TONES = {
  neutral: "bg-hover text-muted",
  accent: "bg-accent-soft text-accent",
  model: "bg-model-soft text-model",
  tool: "bg-tool-soft text-tool",
  wait: "bg-wait-soft text-wait",
  failure: "bg-failure-soft text-failure",
  success: "bg-success-soft text-success",
};
export type Tone = keyof typeof TONES;

export function Badge({
  tone = "neutral",
  className,
  ...props
}: ComponentProps<"span"> & { tone?: Tone }): ReactNode {
  return (
    <span
      className={clsx(
        "inline-flex h-4.5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium font-sans text-2xs tabular-nums [&_svg]:size-3",
        TONES[tone],
        className,
      )}
      {...props}
    />
  );
}

/** How a status is shown. */
export type Look = { label: string; tone: Tone; icon: ReactNode };

export function IconBadge({ label, tone, icon }: Look): ReactNode {
  return (
    <Badge tone={tone}>
      {icon}
      {label}
    </Badge>
  );
}
