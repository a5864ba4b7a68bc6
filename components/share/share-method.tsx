import type { ReactNode } from "react";

type Props = { title: string; hint: ReactNode; action?: ReactNode; children?: ReactNode };

/** A section of the share dialog, for one method of sharing. */
export function ShareMethod({ title, hint, action, children }: Props): ReactNode {
  return (
    <section className="flex flex-col gap-2 border-t pt-3">
      <div className="flex items-start justify-between gap-3">
        <div className="min-w-0">
          <h3 className="font-medium">{title}</h3>
          <p className="text-faint text-xs">{hint}</p>
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}
