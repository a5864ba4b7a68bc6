import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { ComparePage } from "@/components/compare/compare-page";
import { modelLabel } from "@/lib/models/providers";
import { setupDifferences } from "@/lib/trace/compare/setup-differences";

export const metadata: Metadata = { title: "Compare" };

type Props = {
  params: Promise<{ projectId: string }>;
  searchParams: Promise<Record<"a" | "b", string | string[] | undefined>>;
};

export default async function CompareRunsPage({ params, searchParams }: Props): Promise<ReactNode> {
  const { projectId } = await params;
  const query = await searchParams;
  const { runs } = await getWhetstone();

  async function load(runId: string) {
    const stored = await runs.get(runId);
    const earlier = (await runs.conversation(runId)) ?? [];
    const run = earlier.pop();
    if (!run || stored?.projectId !== projectId) notFound();
    const title = stored.heading.title ?? stored.setup.variant;
    return { side: { run, earlier, title }, whole: { ...stored, events: run.events } };
  }

  const [a, b] = await Promise.all([load(String(query.a)), load(String(query.b))]);
  return (
    <ComparePage
      key={a.whole.id + b.whole.id}
      projectId={projectId}
      sides={[a.side, b.side]}
      differences={setupDifferences(a.whole, b.whole, modelLabel)}
    />
  );
}
