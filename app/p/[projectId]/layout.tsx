import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { getWhetstone } from "@/app/whetstone";
import { ProjectProvider } from "@/components/project/project-provider";
import { FollowedFileBar } from "@/components/shell/followed-file-bar";
import { ProjectHeader } from "@/components/shell/project-header";
import { SaveProblem } from "@/components/shell/save-status";
import { TranscriptImport } from "@/components/transcripts/transcript-import";

type Props = { params: Promise<{ projectId: string }>; children: ReactNode };

export default async function ProjectLayout({ params, children }: Props): Promise<ReactNode> {
  const { projects, followers, analyze } = await getWhetstone();
  const { projectId } = await params;
  const file = await followers
    .get(projectId)
    ?.check()
    .catch(() => undefined);
  const stored = await projects.get(projectId);
  if (!stored) notFound();
  const [analysis, all, examples] = await Promise.all([
    analyze(stored.project),
    projects.list(),
    projects.examples(),
  ]);
  return (
    <ProjectProvider key={stored.id} stored={stored} analysis={analysis}>
      <ProjectHeader projects={all} examples={examples} />
      <SaveProblem />
      {file && <FollowedFileBar initial={file} />}
      {children}
      <TranscriptImport />
    </ProjectProvider>
  );
}
