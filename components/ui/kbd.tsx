"use client";

import { type ReactNode, useEffect, useState } from "react";

/** Writes the word `Mod` as ⌘ on Apple devices and as Ctrl elsewhere. */
export function useKeyNames(): (keys: string) => string {
  const [modifier, setModifier] = useState("Ctrl");
  useEffect(() => {
    if (/Mac|iPhone|iPad/.test(navigator.userAgent)) setModifier("⌘");
  }, []);
  return (keys) => keys.replace("Mod", modifier);
}

/** A hint beside an action, for those who have a keyboard. */
export function Kbd({ children }: { children: string }): ReactNode {
  const named = useKeyNames();
  return (
    <kbd
      aria-hidden
      className="inline-flex h-4 pointer-coarse:hidden items-center whitespace-nowrap rounded border border-current/25 px-1 font-normal font-sans text-2xs"
    >
      {named(children)}
    </kbd>
  );
}
