"use client";

import { Check, Copy, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, type ButtonProps, IconButton } from "./button";

const ICONS = { idle: <Copy />, copied: <Check />, failed: <X /> };

type Props = ButtonProps & {
  /** A function, where the text is costly to make. */
  text: string | (() => string);
};

/** An icon alone, or with `children` a button with words. */
export function CopyButton({ text, children, ...props }: Props): ReactNode {
  const [state, setState] = useState<keyof typeof ICONS>("idle");
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(typeof text === "string" ? text : text());
      setState("copied");
    } catch {
      setState("failed");
    }
    setTimeout(() => setState("idle"), 1500);
  }
  const outcome = { idle: undefined, copied: "Copied", failed: "The browser refused to copy" }[
    state
  ];
  return children ? (
    <Button onClick={copy} {...props}>
      {ICONS[state]}
      {outcome ?? children}
    </Button>
  ) : (
    <IconButton label={outcome ?? "Copy"} size="sm" onClick={copy} {...props}>
      {ICONS[state]}
    </IconButton>
  );
}
