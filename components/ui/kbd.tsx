"use client";

import { type ReactNode, useEffect, useState } from "react";

/** A key hint. The word `Mod` shows as ⌘ on Apple devices and as Ctrl elsewhere. */
export function Kbd({ children }: { children: string }): ReactNode {
  const [modifier, setModifier] = useState("Ctrl");
  useEffect(() => {
    if (/Mac|iPhone|iPad/.test(navigator.userAgent)) setModifier("⌘");
  }, []);
  return (
    <kbd
      aria-hidden
      className="inline-flex h-4 pointer-coarse:hidden items-center whitespace-nowrap rounded border border-current/25 px-1 font-normal font-sans text-2xs"
    >
      {children.replace("Mod", modifier)}
    </kbd>
  );
}
