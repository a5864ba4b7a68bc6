import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { ExperimentsPage } from "@/components/experiments/experiments-page";

export const metadata: Metadata = { title: "Experiments" };

type Props = { params: Promise<{ projectId: string }> };

export default async function ExperimentListPage({ params }: Props): Promise<ReactNode> {
  const { projectId } = await params;
  const { experiments, optimizer } = (await getWhetstone()).api;
  const all = [
    ...(await experiments.list({ projectId })),
    ...(await optimizer.list({ projectId })),
  ];
  return <ExperimentsPage initial={all.sort((a, b) => b.createdAt - a.createdAt)} />;
}
