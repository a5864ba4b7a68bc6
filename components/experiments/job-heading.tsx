import type { ReactNode } from "react";
import { ErrorCallout } from "@/components/ui/callout";
import { LocalTime } from "@/components/ui/local-time";
import type { ExperimentSummary } from "@/lib/domain/experiment";
import { ExperimentStatusBadge } from "./badges";

type Props = Pick<ExperimentSummary, "name" | "status" | "createdAt"> & {
  facts: (string | false)[];
  error?: string;
  controls?: ReactNode;
};

/** The top of an experiment's or an optimization's page. */
export function JobHeading({ name, status, createdAt, facts, error, controls }: Props): ReactNode {
  return (
    <>
      <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
        <div className="min-w-0 grow basis-80">
          <div className="flex flex-wrap items-center gap-x-2.5">
            <h1 className="wrap-anywhere font-semibold text-lg">{name}</h1>
            <span role="status" aria-label="Status" className="flex">
              <ExperimentStatusBadge status={status} />
            </span>
          </div>
          <p className="wrap-anywhere text-muted text-xs">
            <LocalTime at={createdAt} /> · {facts.filter(Boolean).join(" · ")}
          </p>
        </div>
        {controls}
      </div>
      <ErrorCallout error={error} />
    </>
  );
}
