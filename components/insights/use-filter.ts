import { useSearchParams } from "next/navigation";
import { type QueryChanges, useUrlState } from "@/components/browser/use-url-state";
import { useProject } from "@/components/project/store";
import type { CallFilter } from "@/lib/domain/insights";

/** What Insights and the log share. `hours` is a stretch that ends now. */
const SCOPE = ["hours", "from", "to", "origin", "model", "variant"];

export type Filter = {
  projectId: string;
  get: (name: string) => string | undefined;
  set: (changes: QueryChanges) => void;
  /** All of it, and the scope alone, as they stand in an address. */
  query: string;
  scope: string;
  /** The log of this scope or, narrowed, of just the calls behind a figure. */
  logUrl: (narrowing?: CallFilter) => string;
};

export function useFilter(): Filter {
  const projectId = useProject((state) => state.projectId);
  const params = useSearchParams();
  const [, set] = useUrlState();
  const scope = new URLSearchParams([...params].filter(([name]) => SCOPE.includes(name)));
  return {
    projectId,
    get: (name) => params.get(name) ?? undefined,
    set,
    query: params.toString(),
    scope: scope.toString(),
    logUrl(narrowing) {
      const narrowed = new URLSearchParams(scope);
      if (narrowing?.from !== undefined) narrowed.delete("hours");
      for (const [name, value] of Object.entries(narrowing ? { ...narrowing, ended: "yes" } : {}))
        narrowed.set(name, String(value));
      return `/p/${projectId}/insights/calls?${narrowed}`;
    },
  };
}
