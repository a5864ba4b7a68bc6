"use client";

import clsx from "clsx";
import { X } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useId, useRef } from "react";
import { IconButton } from "./button";

type ModalProps = Omit<ComponentProps<"dialog">, "onClose"> & { onClose: () => void };

/** Open for as long as it is mounted. The control marked `data-autofocus` gets the focus. */
export function Modal({ onClose, className, ...props }: ModalProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    ref.current?.showModal();
    ref.current?.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog
      ref={ref}
      onClose={(event) => event.target === event.currentTarget && onClose()}
      className={clsx(
        "mx-auto mt-[8dvh] max-h-[84dvh] max-w-[calc(100vw-1rem)] flex-col whitespace-normal rounded-xl border bg-raised text-left font-normal font-sans text-ink text-sm shadow-float backdrop:bg-[#0006] open:flex",
        className,
      )}
      {...props}
    />
  );
}

const WIDTHS = { sm: "w-100", md: "w-140", lg: "w-200", xl: "w-280" };

type Props = {
  title: string;
  description?: ReactNode;
  onClose: () => void;
  size?: keyof typeof WIDTHS;
  /** The buttons, shown on the right below the content. */
  footer?: ReactNode;
  children?: ReactNode;
};

export function Dialog({
  title,
  description,
  onClose,
  size = "md",
  footer,
  children,
}: Props): ReactNode {
  const titleId = useId();
  return (
    <Modal aria-labelledby={titleId} className={WIDTHS[size]} onClose={onClose}>
      <div className="flex items-start justify-between gap-4 p-4 pb-2">
        <div className="min-w-0">
          <h2 id={titleId} className="wrap-anywhere font-semibold text-base">
            {title}
          </h2>
          {description && <p className="mt-0.5 text-muted">{description}</p>}
        </div>
        <IconButton
          label="Close"
          size="sm"
          onClick={({ currentTarget }) => currentTarget.closest("dialog")?.close()}
        >
          <X />
        </IconButton>
      </div>
      <div className="min-h-0 overflow-auto px-4 pt-1 pb-4 empty:p-1">{children}</div>
      {footer && (
        <div className="flex flex-wrap items-center justify-end gap-2 border-t px-4 py-3">
          {footer}
        </div>
      )}
    </Modal>
  );
}
