import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getWhetstone, showNotFound } from "@/app/whetstone";
import { SharedExperiment } from "@/components/experiments/shared-experiment";

export const metadata: Metadata = { title: "Shared experiment", robots: { index: false } };

type Props = { params: Promise<{ token: string }> };

export default async function SharedExperimentPage({ params }: Props): Promise<ReactNode> {
  const { token } = await params;
  const view = await (await getWhetstone()).api.shared.experiment({ token }).catch(showNotFound);
  return <SharedExperiment token={token} initial={view} />;
}
