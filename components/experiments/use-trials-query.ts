import { useUrlState } from "@/components/browser/use-url-state";
import type { TrialFilter } from "@/lib/domain/experiment-results";

const FIELDS = ["arm", "caseId", "expected", "called", "failure"] as const;

export type OpenTrials = (filter: TrialFilter) => void;

/** Which runs are open, as the query that their route takes. It is empty if none are. */
export function useTrialsQuery(): { search: string; open: OpenTrials; close: () => void } {
  const [query, setUrlState] = useUrlState();
  const given = FIELDS.flatMap((field) => {
    const value = query.get(field);
    return value === null ? [] : [[field, value]];
  });
  const open: OpenTrials = (filter) =>
    setUrlState({
      ...Object.fromEntries(FIELDS.map((field) => [field, filter[field]])),
      trial: undefined,
    });
  return { search: String(new URLSearchParams(given)), open, close: () => open({}) };
}
