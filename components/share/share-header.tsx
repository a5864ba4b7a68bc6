import type { ReactNode } from "react";
import { Mark } from "@/components/ui/mark";

/** It has no links, because a reader may have no access to the rest of this server. */
export function ShareHeader({
  title = "Shared run",
  children,
}: {
  title?: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <header className="flex h-11 shrink-0 items-center gap-2 border-b bg-canvas pr-2 pl-3">
      <Mark />
      <span className="font-semibold max-sm:sr-only">Whetstone</span>
      <h1 className="grow truncate text-muted sm:ml-1">{title}</h1>
      {children}
    </header>
  );
}
