import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { getWhetstone, showNotFound } from "@/app/whetstone";
import { ExperimentPage } from "@/components/experiments/experiment-page";

export const metadata: Metadata = { title: "Experiment" };

type Props = { params: Promise<{ projectId: string; experimentId: string }> };

export default async function StoredExperimentPage({ params }: Props): Promise<ReactNode> {
  const { projectId, experimentId } = await params;
  const { api } = await getWhetstone();
  const view = await api.experiments.view({ id: experimentId }).catch(showNotFound);
  if (view.projectId !== projectId) notFound();
  return <ExperimentPage key={experimentId} initial={view} />;
}
