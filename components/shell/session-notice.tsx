"use client";

import { type ReactNode, useEffect } from "react";
import { checkSessionEnded, useSessionEnded } from "@/components/api/session";
import { buttonClass } from "@/components/ui/button";

/** Signing in opens another tab, so that this one keeps what it has not been able to save. */
export function SessionNotice(): ReactNode {
  const hasEnded = useSessionEnded();
  useEffect(() => {
    if (!hasEnded) return;
    window.addEventListener("focus", checkSessionEnded);
    return () => window.removeEventListener("focus", checkSessionEnded);
  }, [hasEnded]);
  if (!hasEnded) return null;
  return (
    <div
      role="alert"
      className="flex shrink-0 items-center gap-3 border-b bg-wait-soft px-3 py-1.5 text-wait"
    >
      <p className="grow">Your session has ended. Sign in, and then go on in this tab.</p>
      <a href="/sign-in" target="_blank" rel="noopener" className={buttonClass({})}>
        Sign in
      </a>
    </div>
  );
}
