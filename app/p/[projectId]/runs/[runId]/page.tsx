import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { RunPage } from "@/components/run/run-page";

export const metadata: Metadata = { title: "Run" };

type Props = { params: Promise<{ projectId: string; runId: string }> };

export default async function StoredRunPage({ params }: Props): Promise<ReactNode> {
  const { projectId, runId } = await params;
  const { runs } = await getWhetstone();
  const stored = await runs.get(runId);
  if (stored?.projectId !== projectId) notFound();
  const conversation = (await runs.conversation(runId)) ?? [];
  const run = conversation.at(-1);
  if (!run) notFound();
  return (
    <RunPage
      key={runId}
      projectId={projectId}
      run={run}
      title={stored.heading.title ?? stored.setup.variant}
      conversation={conversation}
    />
  );
}
