"use client";

import { useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import { lazy, type ReactNode } from "react";
import { queries } from "@/components/api/client";
import { useProject } from "@/components/project/store";
import { IconBadge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { EmptyState } from "@/components/ui/empty-state";
import { LocalTime } from "@/components/ui/local-time";
import { Link } from "@/components/ui/navigation";
import { Page } from "@/components/ui/page";
import { Section } from "@/components/ui/section";
import { ROW_OPENER, VirtualTable } from "@/components/ui/virtual-table";
import type { ExperimentSummary } from "@/lib/domain/experiment";
import { AgentNotice } from "./agent-notice";
import { ExperimentStatusBadge, VERDICT_LOOKS } from "./badges";
import { OptimizerCard } from "./optimizer/optimizer-card";
import { Setup } from "./setup";

const StudyCards = lazy(() => import("./studies/study-cards"));

const REFRESH_MS = 2_000;
/** A command or a coding agent may start an experiment. */
const IDLE_MS = 5_000;

function OutlineCells(input: Pick<ExperimentSummary, "id" | "kind" | "status">): ReactNode {
  const { data } = useQuery(queries.experiments.outline.queryOptions({ input }));
  return (
    <>
      <td className="text-muted max-lg:hidden">{data?.models}</td>
      <td>
        <div className="flex items-center gap-2">
          {input.status !== "completed" && <ExperimentStatusBadge status={input.status} />}
          {data?.verdict && <IconBadge {...VERDICT_LOOKS[data.verdict]} />}
          <span className="truncate text-muted tabular-nums">{data?.result}</span>
        </div>
      </td>
    </>
  );
}

function ExperimentList({ experiments }: { experiments: ExperimentSummary[] }): ReactNode {
  return (
    <VirtualTable
      label="Earlier experiments"
      className="max-h-140"
      rows={experiments}
      head={
        <>
          <th>Experiment</th>
          <th className="w-1/5 max-lg:hidden">Model</th>
          <th className="w-33 md:w-72">Result</th>
          <th className="w-35 text-right max-sm:hidden">Started</th>
        </>
      }
      cells={({ id, projectId, name, kind, status, createdAt }) => (
        <>
          <td>
            <Link
              href={`/p/${projectId}/experiments/${kind === "optimizer" ? "optimizer/" : ""}${id}`}
              title={name}
              className={ROW_OPENER}
            >
              {name}
            </Link>
          </td>
          <OutlineCells {...{ id, kind, status }} />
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
      <h1 className="font-semibold text-lg">Experiments</h1>
      {hasCases ? (
        <>
          <AgentNotice />
          <Setup />
          <OptimizerCard />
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
      {hasCases && (
        <Disclosure summary="Ready-made studies">
          <StudyCards />
        </Disclosure>
      )}
    </Page>
  );
}
