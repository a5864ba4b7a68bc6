import type { PointerEvent, ReactNode } from "react";

const STEPS: Record<string, number> = { ArrowLeft: -2, ArrowRight: 2 };

type Props = {
  label: string;
  /** All three are percentages of the parent's width. */
  value: number;
  min: number;
  max: number;
  onChange: (value: number) => void;
};

/** A handle that lies over the border between two panels. */
export function Splitter({ label, value, min, max, onChange }: Props): ReactNode {
  const moveTo = (wanted: number): void => onChange(Math.min(Math.max(wanted, min), max));

  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent): void {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const parent = currentTarget.parentElement?.getBoundingClientRect();
    if (parent) moveTo(((clientX - parent.left) / parent.width) * 100);
  }

  return (
    <hr
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={Math.round(value)}
      aria-valuemin={Math.round(min)}
      aria-valuemax={Math.round(max)}
      className="absolute top-0 z-10 -ml-0.5 h-full w-2 cursor-col-resize touch-none select-none border-0 border-transparent border-l-2 outline-none transition-colors hover:border-accent focus-visible:border-accent max-panes:hidden"
      style={{ left: `${value}%` }}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onKeyDown={({ key }) => STEPS[key] && moveTo(value + STEPS[key])}
    />
  );
}
