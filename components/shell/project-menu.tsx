"use client";

import { ChevronDown, Download, Pencil, Plus, Radio, ScrollText, Trash2 } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { api } from "@/components/api/client";
import { useCommand } from "@/components/keyboard/use-command";
import { useProject, useProjectActions } from "@/components/project/store";
import { LazyConnectAgentDialog } from "@/components/recorder/lazy-connect-agent-dialog";
import { offerTranscripts } from "@/components/transcripts/offer";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { DeleteDialog } from "@/components/ui/delete-dialog";
import { Dialog } from "@/components/ui/dialog";
import { LocalTime } from "@/components/ui/local-time";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { NameDialog } from "@/components/ui/name-dialog";
import { useNavigate } from "@/components/ui/navigation";
import type { ProjectSummary } from "@/lib/domain/project";
import { resultOf } from "@/lib/utils/result";

const ExportDialog = lazy(() => import("@/components/export/export-dialog"));

export type ProjectMenuProps = { projects: ProjectSummary[] };

export function ProjectMenu({ projects }: ProjectMenuProps): ReactNode {
  const navigate = useNavigate();
  const projectId = useProject((state) => state.projectId);
  const name = useProject(({ project }) => project.name);
  const { update, saveNow } = useProjectActions();
  const [error, setError] = useState<string>();
  const [dialog, setDialog] = useState<"connect-agent" | "export" | "rename" | "delete">();
  useCommand(["connect-agent", "export"], setDialog);
  const close = (): void => setDialog(undefined);
  const hasDuplicateName = (project: ProjectSummary): boolean =>
    projects.some((other) => other !== project && other.name === project.name);

  async function remove(): Promise<void> {
    close();
    await saveNow();
    const result = await resultOf(api.projects.remove({ id: projectId }));
    if (result.ok) location.replace("/");
    else setError(result.error);
  }

  return (
    <>
      <Menu
        label="Projects"
        trigger={
          <Button
            variant="ghost"
            aria-label={`Project: ${name}`}
            className="min-w-0 shrink! px-1.5!"
          >
            <span className="max-w-56 truncate text-ink">{name}</span>
            <ChevronDown />
          </Button>
        }
      >
        <div className="max-h-56 overflow-y-auto">
          {projects.map((project) => (
            <MenuItem
              key={project.id}
              checked={project.id === projectId}
              hint={hasDuplicateName(project) && <LocalTime at={project.updatedAt} />}
              onSelect={() => navigate(`/p/${project.id}`)}
            >
              {project.id === projectId ? name : project.name}
            </MenuItem>
          ))}
        </div>
        <MenuItem icon={<Plus />} onSelect={() => navigate("/start")}>
          New project…
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={<Radio />} onSelect={() => setDialog("connect-agent")}>
          Connect your agent…
        </MenuItem>
        <MenuItem icon={<ScrollText />} onSelect={() => offerTranscripts()}>
          Import transcripts…
        </MenuItem>
        <MenuItem icon={<Download />} onSelect={() => setDialog("export")}>
          Export…
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={<Pencil />} onSelect={() => setDialog("rename")}>
          Rename…
        </MenuItem>
        <MenuItem icon={<Trash2 />} onSelect={() => setDialog("delete")}>
          Delete…
        </MenuItem>
      </Menu>
      <Suspense>
        {dialog === "connect-agent" && <LazyConnectAgentDialog onClose={close} />}
        {dialog === "export" && <ExportDialog onClose={close} />}
      </Suspense>
      {dialog === "rename" && (
        <NameDialog
          title="Rename project"
          action="Rename"
          initial={name}
          onClose={close}
          onSubmit={(name) =>
            update((project) => ({ ...project, name }), { label: "renaming the project" })
          }
        />
      )}
      {dialog === "delete" && (
        <DeleteDialog
          title={`Delete ${name}?`}
          description="Its runs and their shared links are deleted too."
          action="Delete project"
          onDelete={remove}
          onClose={close}
        />
      )}
      {error && (
        <Dialog size="sm" title="That did not work" onClose={() => setError(undefined)}>
          <Callout tone="failure">{error}</Callout>
        </Dialog>
      )}
    </>
  );
}
