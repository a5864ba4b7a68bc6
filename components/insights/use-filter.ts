import { useSearchParams } from "next/navigation";
import { type QueryChanges, setUrlState } from "@/components/browser/use-url-state";
import { logUrlOf } from "@/components/fixes/log-url";
import { useProject } from "@/components/project/store";
import type { CallFilter } from "@/lib/domain/insights";

/** The filters that Insights and the log share. `hours` is a period that ends now. */
const SCOPE = ["hours", "from", "to", "origin", "model", "variant"];

export type InsightsFilter = {
  projectId: string;
  get: (name: string) => string | undefined;
  set: (changes: QueryChanges) => void;
  /** Query strings: `query` has every filter, and `scope` only the shared ones. */
  query: string;
  scope: string;
  /** The address of the call log for this scope, optionally limited to the calls that one figure counts. */
  logUrl: (narrowing?: CallFilter) => string;
};

export function useFilter(): InsightsFilter {
  const projectId = useProject((state) => state.projectId);
  const params = useSearchParams();
  const scope = new URLSearchParams([...params].filter(([name]) => SCOPE.includes(name)));
  return {
    projectId,
    get: (name) => params.get(name) ?? undefined,
    set: setUrlState,
    query: params.toString(),
    scope: scope.toString(),
    logUrl: (narrowing) => logUrlOf(projectId, scope.toString(), narrowing),
  };
}
