import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { getWhetstone, showNotFound } from "@/app/whetstone";
import { OptimizationPage } from "@/components/experiments/optimizer/optimization-page";

export const metadata: Metadata = { title: "Optimizer" };

type Props = { params: Promise<{ projectId: string; optimizationId: string }> };

export default async function StoredOptimizationPage({ params }: Props): Promise<ReactNode> {
  const { projectId, optimizationId } = await params;
  const { api } = await getWhetstone();
  const view = await api.optimizer.view({ id: optimizationId }).catch(showNotFound);
  if (view.projectId !== projectId) notFound();
  return <OptimizationPage key={optimizationId} initial={view} />;
}
