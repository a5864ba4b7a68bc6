"use client";

import clsx from "clsx";
import {
  type ComponentProps,
  cloneElement,
  type ReactElement,
  type ReactNode,
  Suspense,
  useId,
  useState,
} from "react";
import { flushSync } from "react-dom";
import { Spinner } from "./spinner";

export type PopoverProps = Omit<ComponentProps<"div">, "children"> & {
  /** Names the floating panel for screen readers. */
  label: string;
  /** A Button or IconButton. */
  trigger: ReactElement<ComponentProps<"button">>;
  align?: "start" | "end";
  /** Mounted only while open, so a lazy child loads on first use. */
  children: ReactNode | ((close: () => void) => ReactNode);
};

/** `className` sets the panel's width and padding; it replaces the default, `w-80 p-3`. */
export function Popover({
  label,
  trigger,
  align = "start",
  role = "dialog",
  className = "w-80 p-3",
  children,
  ...props
}: PopoverProps): ReactNode {
  const id = useId();
  const [open, setOpen] = useState(false);
  const anchor = `--anchor${id.replace(/\W/g, "")}`;
  const close = (): void => document.getElementById(id)?.hidePopover();
  return (
    <>
      {cloneElement(trigger, {
        popoverTarget: id,
        "aria-expanded": open,
        "aria-haspopup": role === "menu" ? "menu" : "dialog",
        style: { anchorName: anchor },
      })}
      <div
        id={id}
        popover="auto"
        {...{ role, "aria-label": label }}
        // Filled before it shows, so that it is placed by its real size.
        onBeforeToggle={({ target, currentTarget, newState }) => {
          if (target === currentTarget && newState === "open") flushSync(() => setOpen(true));
        }}
        onToggle={({ target, currentTarget, newState }) => {
          if (target !== currentTarget) return;
          setOpen(newState === "open");
          currentTarget.querySelector<HTMLElement>("[role^=menuitem]:enabled")?.focus();
        }}
        style={{
          positionAnchor: anchor,
          positionArea: align === "start" ? "bottom span-right" : "bottom span-left",
          positionTryFallbacks: "flip-inline, flip-block, flip-block flip-inline, bottom span-all",
        }}
        className={clsx(
          "my-1 max-h-[min(44rem,100dvh-9rem)] max-w-[calc(100vw-1rem)] overflow-auto whitespace-normal rounded-lg border bg-raised text-left font-normal font-sans text-ink text-sm shadow-float",
          className,
        )}
        {...props}
      >
        <Suspense fallback={<Spinner />}>
          {open && (typeof children === "function" ? children(close) : children)}
        </Suspense>
      </div>
    </>
  );
}
