import type { ReactNode } from "react";
import { getWhetstone, showNotFound } from "@/app/whetstone";
import { ProjectProvider } from "@/components/project/project-provider";
import { LiveEditsBar } from "@/components/recorder/live-edits-bar";
import { FollowedFileBar } from "@/components/shell/followed-file-bar";
import { ProjectHeader } from "@/components/shell/project-header";
import { SaveProblem } from "@/components/shell/save-status";
import { TranscriptImport } from "@/components/transcripts/transcript-import";

type Props = { params: Promise<{ projectId: string }>; children: ReactNode };

export default async function ProjectLayout({ params, children }: Props): Promise<ReactNode> {
  const { api } = await getWhetstone();
  const { projectId: id } = await params;
  const followed = await api.followedFile.check({ id }).catch(() => undefined);
  const stored = await api.projects.get({ id }).catch(showNotFound);
  const [analysis, all, live] = await Promise.all([
    api.tools.analyze(stored.project),
    api.projects.list(),
    api.liveEdits.status({ id }),
  ]);
  return (
    <ProjectProvider key={stored.id} stored={stored} analysis={analysis}>
      <ProjectHeader projects={all} />
      <SaveProblem />
      {followed?.file && <FollowedFileBar initial={followed.file} />}
      <LiveEditsBar initial={live} />
      {children}
      <TranscriptImport />
    </ProjectProvider>
  );
}
