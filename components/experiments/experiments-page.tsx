"use client";

import { useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { queries } from "@/components/api/client";
import { useProject } from "@/components/project/store";
import { buttonClass } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { LocalTime } from "@/components/ui/local-time";
import { Link } from "@/components/ui/navigation";
import { Page } from "@/components/ui/page";
import { Section } from "@/components/ui/section";
import { ROW_OPENER, VirtualTable } from "@/components/ui/virtual-table";
import type { ExperimentSummary } from "@/lib/domain/experiment";
import { AgentNotice } from "./agent-notice";
import { ExperimentStatusBadge } from "./badges";
import { OptimizerCard } from "./optimizer/optimizer-card";
import { Setup } from "./setup";
import { StudyCards } from "./studies/study-cards";

const REFRESH_MS = 2_000;
/** A command or a coding agent may start an experiment. */
const IDLE_MS = 5_000;

function ExperimentList({ experiments }: { experiments: ExperimentSummary[] }): ReactNode {
  return (
    <VirtualTable
      label="Earlier experiments"
      className="max-h-140"
      rows={experiments}
      head={
        <>
          <th>Experiment</th>
          <th className="w-33">Status</th>
          <th className="w-40 text-right max-sm:hidden">Started</th>
        </>
      }
      cells={({ id, projectId, name, kind, status, createdAt }) => (
        <>
          <td>
            <Link
              href={`/p/${projectId}/experiments/${kind === "optimizer" ? "optimizer/" : ""}${id}`}
              className={ROW_OPENER}
            >
              {name}
            </Link>
          </td>
          <td>
            <div className="flex">
              <ExperimentStatusBadge status={status} />
            </div>
          </td>
          <td className="text-right text-muted tabular-nums max-sm:hidden">
            <LocalTime at={createdAt} />
          </td>
        </>
      )}
    />
  );
}

export function ExperimentsPage({ initial }: { initial: ExperimentSummary[] }): ReactNode {
  const projectId = useProject((state) => state.projectId);
  const { data: experiments } = useQuery(
    queries.experiments.history.queryOptions({
      input: { projectId },
      initialData: initial,
      refetchInterval: ({ state }) =>
        state.data?.some(({ status }) => status === "running") ? REFRESH_MS : IDLE_MS,
    }),
  );
  const hasCases = useProject(({ project }) => project.cases.length > 0);
  return (
    <Page className="gap-5">
      <div>
        <h1 className="font-semibold text-lg">Experiments</h1>
        <p className="text-muted">
          Run your cases with and without a change, and learn whether it helped.
        </p>
      </div>
      {hasCases ? (
        <>
          <AgentNotice />
          <Setup />
          <OptimizerCard />
          <StudyCards />
        </>
      ) : (
        <EmptyState
          icon={<ListChecks />}
          title="An experiment needs cases"
          action={
            <Link href={`/p/${projectId}/cases`} className={buttonClass({ variant: "primary" })}>
              Add cases
            </Link>
          }
        >
          A case is a question, with the tools that should be called.
        </EmptyState>
      )}
      {experiments.length > 0 && (
        <Section title="Earlier experiments">
          <ExperimentList experiments={experiments} />
        </Section>
      )}
    </Page>
  );
}
