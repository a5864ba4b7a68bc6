import { useUrlState } from "@/components/browser/use-url-state";
import type { TrialFilter } from "@/lib/domain/experiment-results";

const FIELDS = ["arm", "caseId", "expected", "called", "failure"] as const;

export type OpenTrials = (filter: TrialFilter) => void;

/** Which trials are open, as the URL says. `filter` is undefined if none are. */
export function useTrialsQuery(): { filter?: TrialFilter; open: OpenTrials; close: () => void } {
  const [query, setUrlState] = useUrlState();
  const given = FIELDS.flatMap((field) => {
    const value = query.get(field);
    return value === null ? [] : [[field, field === "arm" ? Number(value) : value]];
  });
  const open: OpenTrials = (filter) =>
    setUrlState({
      ...Object.fromEntries(FIELDS.map((field) => [field, filter[field]])),
      trial: undefined,
    });
  return {
    filter: given.length > 0 ? Object.fromEntries(given) : undefined,
    open,
    close: () => open({}),
  };
}
