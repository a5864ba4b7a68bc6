"use client";

import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { moveFocus } from "./arrow-keys";
import { Popover, type PopoverProps } from "./popover";

type MenuProps = Pick<PopoverProps, "label" | "trigger" | "align"> & { children: ReactNode };

export function Menu(props: MenuProps): ReactNode {
  return (
    <Popover
      role="menu"
      className="w-max min-w-48 p-1"
      onKeyDown={(event) => {
        if (event.key === "Tab") event.currentTarget.hidePopover();
        else moveFocus(event, "vertical");
      }}
      {...props}
    />
  );
}

type ItemProps = {
  onSelect: () => void;
  icon?: ReactNode;
  /** Shown on the right. */
  hint?: ReactNode;
  /** If this is given, the item is one of several choices. */
  checked?: boolean;
  disabled?: boolean;
  children: ReactNode;
};

export function MenuItem({
  onSelect,
  icon,
  hint,
  checked,
  disabled,
  children,
}: ItemProps): ReactNode {
  return (
    <button
      type="button"
      {...(checked === undefined
        ? { role: "menuitem" }
        : { role: "menuitemradio", "aria-checked": checked })}
      tabIndex={-1}
      disabled={disabled}
      className="flex h-7 w-full max-w-80 items-center gap-2 rounded px-2 text-left outline-none focus:bg-accent-soft disabled:opacity-50 [&>svg]:text-muted"
      onPointerMove={({ currentTarget }) => currentTarget.focus()}
      onClick={({ currentTarget }) => {
        currentTarget.closest<HTMLElement>("[popover]")?.hidePopover();
        onSelect();
      }}
    >
      {checked === undefined ? icon : <Check className={checked ? undefined : "invisible"} />}
      <span className="grow truncate">{children}</span>
      {hint && <span className="shrink-0 pl-3 text-faint text-xs">{hint}</span>}
    </button>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <div className="px-2 py-1 text-faint text-xs">{children}</div>;
}

export function MenuSeparator(): ReactNode {
  return <hr className="-mx-1 my-1" />;
}
