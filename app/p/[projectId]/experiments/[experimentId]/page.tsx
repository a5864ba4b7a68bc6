import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { ExperimentPage } from "@/components/experiments/experiment-page";

export const metadata: Metadata = { title: "Experiment" };

type Props = { params: Promise<{ projectId: string; experimentId: string }> };

export default async function StoredExperimentPage({ params }: Props): Promise<ReactNode> {
  const { projectId, experimentId } = await params;
  const { experiments } = await getWhetstone();
  const view = await experiments.view(experimentId);
  if (view?.projectId !== projectId) notFound();
  return <ExperimentPage key={experimentId} initial={view} />;
}
