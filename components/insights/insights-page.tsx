"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";
import { queries } from "@/components/api/client";
import { FixList } from "@/components/fixes/fix-list";
import { NothingYet } from "@/components/run/nothing-yet";
import { Button } from "@/components/ui/button";
import { ErrorCallout } from "@/components/ui/callout";
import { EmptyState } from "@/components/ui/empty-state";
import { Page } from "@/components/ui/page";
import { Spinner } from "@/components/ui/spinner";
import { Breakdowns, OverTime } from "./breakdowns";
import { Figures } from "./figures";
import { InsightsHeader } from "./insights-header";
import { SetupTable, ToolTable } from "./tables";
import { useFilter } from "./use-filter";

function Nothing(): ReactNode {
  const { projectId, scope } = useFilter();
  const here = `/p/${projectId}/insights`;
  return scope ? (
    <EmptyState
      icon={<ChartColumn />}
      title="No runs match this filter"
      action={
        <Button onClick={() => history.replaceState(null, "", here)}>Clear the filter</Button>
      }
    />
  ) : (
    <NothingYet icon={<ChartColumn />} title="Nothing to add up yet">
      Once a run has ended or a transcript is imported, this shows which tools fail, why, and what
      to fix first. Trials count when you choose Experiments above.
    </NothingYet>
  );
}

export function InsightsPage(): ReactNode {
  const { projectId, scope } = useFilter();
  const input = { ...Object.fromEntries(new URLSearchParams(scope)), projectId };
  const options = queries.insights.read.queryOptions({ input, placeholderData: keepPreviousData });
  const { data, error, isFetching } = useQuery(options);
  const insights = data?.insights;
  return (
    <Page className="gap-4">
      <InsightsHeader view="Overview" />
      <ErrorCallout error={error} />
      {isFetching && !data && <Spinner label="Loading" className="mx-auto mt-16" />}
      {data && !insights && <Nothing />}
      {insights && (
        <div
          aria-busy={isFetching}
          className={clsx("flex flex-col gap-7 transition-opacity", isFetching && "opacity-60")}
        >
          <Figures totals={insights.totals} />
          <FixList
            projectId={projectId}
            scope={scope}
            hint="Runs that failed in the same way, the most common cause first. Injected faults are left out."
          />
          <OverTime {...insights.overTime} />
          <Breakdowns insights={insights} />
          <ToolTable tools={insights.tools} />
          <SetupTable setups={insights.setups} />
        </div>
      )}
    </Page>
  );
}
