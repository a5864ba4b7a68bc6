import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { RerunProvider } from "@/components/experiments/rerun-provider";
import { RunPanel } from "@/components/run/run-panel";
import { Workbench } from "@/components/workbench/workbench";

export const metadata: Metadata = { title: "Workbench" };

type Props = { params: Promise<{ projectId: string }> };

export default async function WorkbenchPage({ params }: Props): Promise<ReactNode> {
  const { api } = await getWhetstone();
  return (
    <RerunProvider lastRerunId={await api.experiments.lastRerun(await params)}>
      <Workbench conversation={<RunPanel />} />
    </RerunProvider>
  );
}
