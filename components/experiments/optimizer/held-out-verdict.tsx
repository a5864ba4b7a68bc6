import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { Link, useNavigate } from "@/components/ui/navigation";
import { Spinner } from "@/components/ui/spinner";
import type { OptimizationView } from "@/lib/domain/optimization";
import { ChangeCounts } from "../change-counts";
import { ownReader } from "../reader";
import { useExperiment } from "../use-experiment";
import { VerdictCard } from "../verdict-card";

const MOST_REGRESSIONS = 5;

export function HeldOutVerdict({
  view,
  words,
}: {
  view: OptimizationView;
  words: string;
}): ReactNode {
  const navigate = useNavigate();
  const { projectId, verdictExperimentId: experimentId = view.experimentId ?? "" } = view;
  const { view: experiment, error } = useExperiment(ownReader(experimentId));
  const page = `/p/${projectId}/experiments/${experimentId}`;
  // The user may have deleted the experiment. The stored verdict is still shown.
  if (error) return <Callout>{words}</Callout>;
  // Read from the runs, so that this page and the experiment's own always agree.
  const comparison = experiment?.results.comparisons[0];
  if (!experiment || !comparison) return <Spinner label="Loading the verdict" />;
  const regressed = experiment.results.cases.filter(({ id }) => comparison.regressed.includes(id));

  return (
    <VerdictCard view={experiment} comparison={comparison}>
      {regressed.length > 0 && (
        <ul aria-label="Regressions" className="w-full min-w-0 text-muted">
          {regressed.slice(0, MOST_REGRESSIONS).map(({ id, prompt }) => (
            <li key={id} className="truncate">
              <span className="text-failure">Regressed:</span>{" "}
              <Link href={`${page}?caseId=${encodeURIComponent(id)}`} className="hover:underline">
                {prompt}
              </Link>
            </li>
          ))}
        </ul>
      )}
      <ChangeCounts
        view={experiment}
        comparison={comparison}
        onOpen={(change) => navigate(`${page}?show=${change}`)}
      />
    </VerdictCard>
  );
}
