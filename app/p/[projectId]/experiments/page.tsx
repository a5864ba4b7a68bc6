import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { ExperimentsPage } from "@/components/experiments/experiments-page";

export const metadata: Metadata = { title: "Experiments" };

type Props = { params: Promise<{ projectId: string }> };

export default async function ExperimentListPage({ params }: Props): Promise<ReactNode> {
  const { projectId } = await params;
  const { api } = await getWhetstone();
  return <ExperimentsPage initial={await api.experiments.history({ projectId })} />;
}
