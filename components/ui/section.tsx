import type { ReactNode } from "react";

type Props = { title: string; hint?: string; control?: ReactNode; children: ReactNode };

export function Section({ title, hint, control, children }: Props): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col gap-2.5">
      <div className="flex flex-wrap items-end gap-x-4 gap-y-2">
        <div className="grow basis-64">
          <h2 className="font-semibold text-base">{title}</h2>
          {hint && <p className="text-muted text-xs">{hint}</p>}
        </div>
        {control}
      </div>
      {children}
    </section>
  );
}
