import type { ReactNode } from "react";

export function Group({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <fieldset className="flex min-w-0 flex-col items-start gap-1.5">
      <legend className="eyebrow mb-1">{label}</legend>
      {children}
    </fieldset>
  );
}
