"use client";

import { type ReactNode, useState } from "react";
import { placeLabel } from "@/components/editor/place-label";
import { SeverityCounts } from "@/components/editor/severity";
import { withActiveEdits, withoutEdit } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { Switch } from "@/components/ui/switch";
import type { Edit } from "@/lib/domain/edit";
import { subjectOf } from "@/lib/domain/edited-tool";
import { plural } from "@/lib/utils/phrases";
import type { ToolRow } from "../tools/tool-rows";
import { useIsMock } from "../tools/use-is-mock";
import { Was } from "./was";

export function ToolHeading({ row }: { row: ToolRow }): ReactNode {
  const { id, name, tool, place, disabled, edits } = row;
  const { update, addEdits, reveal } = useProjectActions();
  const tokens = useProject(({ analysis }) => Number(analysis.tokens[id]) || 0);
  const written = useProject(
    ({ analysis }) => analysis.tools.find((each) => each.id === id)?.name ?? id,
  );
  const isMock = useIsMock(tool);
  // While the user types, the name may be empty or belong to another tool.
  const [draft, setDraft] = useState<string>();
  const renaming = edits.find(({ kind }) => kind === "rename");
  const disabling = edits.find(({ kind }) => kind === "disable");

  function rename(text: string): void {
    setDraft(text);
    const step = { label: `renaming ${written}`, typing: true };
    const name = text.trim();
    if (name && name !== written) addEdits([{ kind: "rename", toolId: id, name }], step);
    else if (renaming) update((project) => withoutEdit(project, renaming), step);
  }

  function setEnabled(enabled: boolean): void {
    if (!enabled) addEdits([{ kind: "disable", toolId: id }], { label: `disabling ${name}` });
    else if (disabling)
      update((project) => withoutEdit(project, disabling), { label: `enabling ${name}` });
  }

  function split(): void {
    const others = (all: Edit[]): Edit[] => all.filter((edit) => subjectOf(edit) !== id);
    update((project) => withActiveEdits(project, others), { label: `splitting ${name}` });
  }

  return (
    <div>
      <div className="flex items-center gap-3">
        <Input
          aria-label="Tool name"
          spellCheck={false}
          readOnly={disabled}
          className="-ml-1.5 h-8 grow text-ellipsis border-transparent px-1.25 font-mono font-semibold text-lg hover:border-line-strong"
          value={draft ?? name}
          onChange={({ target }) => rename(target.value)}
          onBlur={() => setDraft(undefined)}
        />
        {tool?.merged ? (
          <Button size="sm" onClick={split}>
            Split again
          </Button>
        ) : (
          <Switch
            label="Enabled"
            className="text-muted text-xs"
            checked={!disabled}
            onChange={setEnabled}
          />
        )}
      </div>
      <div className="flex min-h-6 flex-wrap items-center gap-x-3 text-faint text-xs">
        <button
          type="button"
          className="hover:text-ink hover:underline"
          onClick={() => reveal(place)}
        >
          {placeLabel(place)}
        </button>
        {tokens > 0 && <span>~{plural(tokens, "token")}</span>}
        {row.findings.length > 0 && (
          <button
            type="button"
            title="Go to the findings"
            className="flex h-6 items-center gap-2"
            onClick={() =>
              document.getElementById("findings")?.scrollIntoView({ block: "nearest" })
            }
          >
            <SeverityCounts items={row.findings} />
          </button>
        )}
        {tool?.merged && (
          <span>Merges {tool.merged.branches.map((branch) => branch.tool.name).join(", ")}</span>
        )}
        {isMock && <Badge title="Calls to it are answered by a mock">mock</Badge>}
        {renaming && name !== written && <Was edit={renaming} text={written} subject="the name" />}
      </div>
    </div>
  );
}
