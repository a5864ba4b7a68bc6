import type { Metadata } from "next";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { RunsPage } from "@/components/run/runs-page";

export const metadata: Metadata = { title: "Runs" };

type Props = {
  params: Promise<{ projectId: string }>;
  searchParams: Promise<{ before?: string | string[] }>;
};

export default async function Page({ params, searchParams }: Props): Promise<ReactNode> {
  const { projectId } = await params;
  const [before] = [(await searchParams).before].flat();
  const rendered = await (await getWhetstone()).api.runs.list({ projectId, before });
  return <RunsPage key={before} projectId={projectId} before={before} rendered={rendered} />;
}
