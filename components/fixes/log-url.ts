import type { CallFilter } from "@/lib/domain/insights";

/** The address of the call log. `scope` holds the filters of Insights, as a query string. */
export function logUrlOf(projectId: string, scope: string, narrowing?: CallFilter): string {
  const narrowed = new URLSearchParams(scope);
  if (narrowing?.from !== undefined) narrowed.delete("hours");
  for (const [name, value] of Object.entries(narrowing ? { ...narrowing, ended: "yes" } : {}))
    narrowed.set(name, String(value));
  return `/p/${projectId}/insights/calls?${narrowed}`;
}
