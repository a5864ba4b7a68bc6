import clsx from "clsx";
import type { ReactNode } from "react";

type Props = {
  /** The column's gap, and whatever else it needs. */
  className: string;
  children: ReactNode;
};

/** A page that scrolls as one centred column. */
export function Page({ className, children }: Props): ReactNode {
  return (
    <main className="relative flex min-h-0 grow flex-col overflow-auto motion-safe:scroll-smooth">
      <div className={clsx("mx-auto flex w-full max-w-6xl grow flex-col p-3 sm:p-6", className)}>
        {children}
      </div>
    </main>
  );
}
