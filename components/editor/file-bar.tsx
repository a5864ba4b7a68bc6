"use client";

import { Ellipsis, FilePlus, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { withFile, withSource } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { IconButton } from "@/components/ui/button";
import { Select } from "@/components/ui/input";
import { Menu, MenuItem } from "@/components/ui/menu";
import { NameDialog } from "@/components/ui/name-dialog";
import { Tabs } from "@/components/ui/tabs";
import type { Source, SourceFile } from "@/lib/domain/source";
import { freeName } from "@/lib/utils/free-name";

const MOST_TABS = 6;

type Props = { source: Source; file: SourceFile };

function ZodVersion({ source }: Pick<Props, "source">): ReactNode {
  const { update } = useProjectActions();
  const used = useProject(({ analysis }) => analysis.zodVersions[source.id]);
  if (!used && !source.zod) return null;
  return (
    <Select
      aria-label="Zod version"
      className="h-6! shrink-0 border-transparent bg-transparent text-muted text-xs"
      value={source.zod ?? ""}
      onChange={({ target }) => {
        const zod = ([3, 4] as const).find((version) => `${version}` === target.value);
        update((project) => withSource(project, source.id, (each) => ({ ...each, zod })), {
          label: "the change of Zod version",
        });
      }}
    >
      <option value="">{source.zod ? "Infer" : `Zod ${used}, inferred`}</option>
      <option value="4">Zod 4</option>
      <option value="3">Zod 3</option>
    </Select>
  );
}

export function FileBar({ source, file }: Props): ReactNode {
  const sources = useProject(({ project }) => project.sources);
  const { update, reveal } = useProjectActions();
  const [dialog, setDialog] = useState<"add" | "rename">();
  const all = sources.flatMap(({ id, files }) =>
    files.map(({ path }) => ({ sourceId: id, file: path, value: `${id}/${path}` })),
  );
  const paths = source.files.map(({ path }) => path);

  const shown = `${source.id}/${file.path}`;

  function show(chosen: string): void {
    const place = all.find(({ value }) => value === chosen);
    if (place) reveal(place);
  }

  function changeFiles(files: SourceFile[], label: string): void {
    update((project) => withSource(project, source.id, (each) => ({ ...each, files })), { label });
  }

  return (
    <div className="flex shrink-0 items-center gap-1 border-b bg-canvas pr-2 pl-1.5">
      {all.length > MOST_TABS ? (
        <Select
          aria-label="File"
          className="my-1 mr-auto min-w-0 border-transparent bg-transparent font-mono text-xs"
          options={all
            .toSorted((a, b) => a.file.localeCompare(b.file))
            .map(({ value, file }) => [value, file])}
          value={shown}
          onChange={({ target }) => show(target.value)}
        />
      ) : (
        <Tabs
          label="Files"
          className="shrink! grow font-mono text-xs"
          options={all.map(({ value, file }) => ({ value, label: file }))}
          value={shown}
          onChange={show}
        />
      )}
      <ZodVersion source={source} />
      <Menu
        label="Files"
        align="end"
        trigger={
          <IconButton label="File actions" size="sm">
            <Ellipsis />
          </IconButton>
        }
      >
        <MenuItem icon={<FilePlus />} onSelect={() => setDialog("add")}>
          New file…
        </MenuItem>
        <MenuItem icon={<Pencil />} onSelect={() => setDialog("rename")}>
          Rename {file.path}…
        </MenuItem>
        <MenuItem
          icon={<Trash2 />}
          onSelect={() =>
            changeFiles(
              source.files.filter((each) => each !== file),
              `removing ${file.path}`,
            )
          }
        >
          Remove {file.path}
        </MenuItem>
      </Menu>
      {dialog === "add" && (
        <NameDialog
          title="New file"
          action="Add file"
          hint={`It can import ${file.path}, and be imported by it.`}
          initial={freeName(new Set(paths), (attempt) => `tools-${attempt + 1}.ts`)}
          taken={paths}
          onClose={() => setDialog(undefined)}
          onSubmit={(path) => {
            changeFiles([...source.files, { path, text: "" }], `adding ${path}`);
            reveal({ sourceId: source.id, file: path });
          }}
        />
      )}
      {dialog === "rename" && (
        <NameDialog
          title="Rename file"
          action="Rename"
          initial={file.path}
          taken={paths.filter((path) => path !== file.path)}
          onClose={() => setDialog(undefined)}
          onSubmit={(path) => {
            update((project) => withFile(project, source.id, file.path, { path }), {
              label: `renaming ${file.path}`,
            });
            reveal({ sourceId: source.id, file: path });
          }}
        />
      )}
    </div>
  );
}
