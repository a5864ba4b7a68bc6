"use client";

import { BookOpen, ChevronDown, FileUp, Pencil, Plus, Stethoscope, Trash2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { api } from "@/components/api/client";
import { readFiles } from "@/components/file-import/read-files";
import { useProject, useProjectActions } from "@/components/project/store";
import { useNewProject } from "@/components/project/use-new-project";
import { divertTranscripts, offerTranscripts } from "@/components/transcripts/offer";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { FileInput } from "@/components/ui/choose-files";
import { DeleteDialog } from "@/components/ui/delete-dialog";
import { Dialog } from "@/components/ui/dialog";
import { LocalTime } from "@/components/ui/local-time";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { NameDialog } from "@/components/ui/name-dialog";
import { useNavigate } from "@/components/ui/navigation";
import type { ExampleSummary, ProjectSummary } from "@/lib/domain/project";
import { resultOf } from "@/lib/utils/result";

export type ProjectMenuProps = { projects: ProjectSummary[]; examples: ExampleSummary[] };

export function ProjectMenu({ projects, examples }: ProjectMenuProps): ReactNode {
  const navigate = useNavigate();
  const projectId = useProject((state) => state.projectId);
  const name = useProject(({ project }) => project.name);
  const { update, saveNow } = useProjectActions();
  const { createBlank, createFromExample, importFile, error, setError } = useNewProject();
  const [dialog, setDialog] = useState<"rename" | "delete">();
  const picker = useRef<HTMLInputElement>(null);
  const close = (): void => setDialog(undefined);
  const hasDuplicateName = (project: ProjectSummary): boolean =>
    projects.some((other) => other !== project && other.name === project.name);

  async function importFiles(files: File[]): Promise<void> {
    if (await divertTranscripts({ files })) return;
    const read = await readFiles(files);
    if (!read.ok) setError(read.error);
    else if (read.value[0]) await importFile(read.value[0].text);
  }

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
        <MenuSeparator />
        <MenuItem icon={<Plus />} onSelect={createBlank}>
          New blank project
        </MenuItem>
        {examples.map((example) => (
          <MenuItem
            key={example.id}
            icon={<BookOpen />}
            hint="example"
            onSelect={() => createFromExample(example.id)}
          >
            {example.name}
          </MenuItem>
        ))}
        <MenuItem icon={<FileUp />} onSelect={() => picker.current?.click()}>
          Import a project file…
        </MenuItem>
        <MenuItem icon={<Stethoscope />} onSelect={() => offerTranscripts()}>
          Import transcripts…
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={<Pencil />} onSelect={() => setDialog("rename")}>
          Rename…
        </MenuItem>
        <MenuItem icon={<Trash2 />} onSelect={() => setDialog("delete")}>
          Delete…
        </MenuItem>
      </Menu>
      <FileInput
        ref={picker}
        accept=".json,.html"
        aria-label="Project file"
        onFiles={importFiles}
      />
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
