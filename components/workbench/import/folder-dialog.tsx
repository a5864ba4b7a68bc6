"use client";

import { type ReactNode, useState } from "react";
import { withGroup } from "@/components/project/project-changes";
import { useOpenProject } from "@/components/project/store";
import { useNewProject } from "@/components/project/use-new-project";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Dialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { InlineCode } from "@/components/ui/inline-code";
import { ProgressBar } from "@/components/ui/progress-bar";
import type { FolderTools } from "@/lib/domain/folder-search";
import type { ModelSettings } from "@/lib/domain/model";
import { newProject } from "@/lib/domain/new-project";
import { plural } from "@/lib/utils/phrases";
import type { GivenFolder } from "./given-folder";
import { type FolderSearch, useFolderSearch } from "./use-folder-search";

type Group = FolderTools["groups"][number];

function Progress({ read, total }: FolderSearch): ReactNode {
  const isRead = total > 0 && read === total;
  return (
    <div role="status" className="grid gap-2 py-4 text-muted">
      {isRead
        ? "Loading the tools…"
        : total > 0
          ? `Searching ${plural(total, "file")}…`
          : "Listing the files…"}
      {/* Loading takes about as long as reading. */}
      <ProgressBar label="Search for tools" done={read} total={2 * total} />
    </div>
  );
}

function GroupChoice({
  group,
  isChosen,
  choose,
}: {
  group: Group;
  isChosen: boolean;
  choose: () => void;
}): ReactNode {
  const { source, tools, unread } = group;
  return (
    <label className="flex cursor-pointer gap-2.5 px-2.5 py-2 hover:bg-canvas has-checked:bg-accent-soft">
      <input
        type="radio"
        name="group"
        className="mt-1 size-3.5 shrink-0 accent-accent"
        checked={isChosen}
        onChange={choose}
      />
      <span className="grid min-w-0 grow gap-0.5">
        <span className="flex min-w-0 items-baseline gap-2">
          <span className="truncate font-medium">{source.group?.name}</span>
          <span className="ml-auto shrink-0 text-muted text-xs">
            {plural(tools.length, "tool")}
            {unread.length > 0 && `, ${unread.length} not read`}
          </span>
        </span>
        <span className="truncate font-mono text-muted text-xs">{source.group?.entries[0]}</span>
        {isChosen && (
          <span className="line-clamp-2 break-words font-mono text-xs">{tools.join(", ")}</span>
        )}
      </span>
    </label>
  );
}

function Notes({ notes }: { notes: string[] }): ReactNode {
  return (
    <ul className="grid gap-1.5 break-words text-muted">
      {notes.map((note) => (
        <li key={note}>
          <InlineCode text={note} />
        </li>
      ))}
    </ul>
  );
}

export default function FolderDialog({
  given,
  model,
  onClose,
}: {
  given: GivenFolder;
  model: ModelSettings;
  onClose: () => void;
}): ReactNode {
  const current = useOpenProject();
  const { busy, error, create } = useNewProject();
  const search = useFolderSearch(given);
  const [chosenName, setChosenName] = useState<string>();
  const { result } = search;
  const { groups = [], warnings = [], searched = 0 } = result?.ok ? result.value : {};
  const chosen = (groups.find(({ source }) => source.group?.name === chosenName) ?? groups[0])
    ?.source;
  const isEmpty = current?.project.sources.length === 0;

  function open(): void {
    if (!chosen) return;
    if (!isEmpty) {
      const name = chosen.group?.name ?? search.name;
      void create(withGroup(newProject({ name, model }), chosen));
      return;
    }
    current.update((project) => withGroup(project, chosen), { label: "the import" });
    onClose();
  }

  return (
    <Dialog
      title={`Tools in ${search.name || "these folders"}`}
      description={groups.length > 1 ? "Choose the agent or server to work on." : undefined}
      onClose={onClose}
      footer={
        chosen ? (
          <Button variant="primary" disabled={busy} onClick={open}>
            {isEmpty ? "Add to this project" : "Open as a new project"}
          </Button>
        ) : (
          <Button onClick={onClose}>{result ? "Close" : "Cancel"}</Button>
        )
      }
    >
      {!result && <Progress {...search} />}
      {groups.length > 0 && (
        <div
          role="radiogroup"
          aria-label="Agents and servers"
          className="max-h-[50dvh] divide-y overflow-y-auto rounded-md border"
        >
          {groups.map((group) => (
            <GroupChoice
              key={group.source.group?.name}
              group={group}
              isChosen={group.source === chosen}
              choose={() => setChosenName(group.source.group?.name)}
            />
          ))}
        </div>
      )}
      {groups.length > 0 && warnings.length > 0 && (
        <Disclosure summary={`Not read (${warnings.length})`} className="mt-3">
          <Notes notes={warnings} />
        </Disclosure>
      )}
      {result?.ok && groups.length === 0 && (
        <Callout title={`No tools were read in ${plural(searched, "file")}`}>
          <Notes
            notes={
              warnings.length > 0
                ? warnings
                : ["Tests and ignored files are left out. If you know the file, drop it by itself."]
            }
          />
        </Callout>
      )}
      <ErrorCallout error={result?.ok === false ? result.error : error} className="mt-2" />
    </Dialog>
  );
}
