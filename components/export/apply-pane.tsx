import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck, Download, FileDiff, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api, queries } from "@/components/api/client";
import { download } from "@/components/browser/download";
import { hasEditedSystem, toolsetFieldsOf } from "@/components/project/project-changes";
import { sourceError } from "@/components/project/shown-analysis";
import { useProject, useProjectActions } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { CopyButton } from "@/components/ui/copy-button";
import { EmptyState } from "@/components/ui/empty-state";
import { InlineCode } from "@/components/ui/inline-code";
import type { Edit } from "@/lib/domain/edit";
import { isEditOf, needsCode, subjectOf, toolIdsIn } from "@/lib/domain/edited-tool";
import { activeVariant } from "@/lib/domain/new-project";
import type { Patch } from "@/lib/domain/patch";
import { labelOf, textToPaste } from "@/lib/schema/edit-text";
import { withPatchApplied } from "@/lib/schema/follow-edits";
import { code, plural } from "@/lib/utils/phrases";
import { DiffView } from "./diff-view";
import { FolderField } from "./folder-field";
import { LeftOutEdits } from "./left-out-edits";
import { Pane } from "./pane";
import { SettingLines } from "./setting-lines";

/** It shows the edits of any variant, and never changes which one is active. */
export function ApplyPane({ variantId }: { variantId?: string }): ReactNode {
  const opened = useProject((state) => state.project);
  const project = { ...opened, activeVariantId: variantId ?? opened.activeVariantId };
  const analysis = useProject((state) => state.analysis);
  const { tools } = analysis;
  const followedName = useProject((state) => state.followedName);
  const writing = useSavedOperation();
  const analyzing = useProject((state) => state.analyzing);
  const { update, undo } = useProjectActions();
  const [applied, setApplied] = useState<Patch>();
  const projectId = useProject((state) => state.projectId);
  const { name, edits } = activeVariant(project);
  const { system } = project;
  const hasNewSystem = hasEditedSystem(project);
  const hasChanges = edits.length > 0 || hasNewSystem;
  const isDone = applied !== undefined;
  const {
    data: value,
    error,
    isFetching: loading,
  } = useQuery(
    queries.tools.patch.queryOptions({
      input: { ...toolsetFieldsOf(project), projectId, system },
      enabled: hasChanges && !isDone,
      placeholderData: keepPreviousData,
    }),
  );
  const patch = applied ?? (loading ? undefined : value);
  const diff = patch?.diff;
  const { refused = [], notes = [], settings = [] } = patch ?? {};
  const leftOut = refused.map(({ edit, message }) => {
    const toolId = subjectOf(edit);
    return { subject: toolId ? code(toolId) : labelOf(edit), message, paste: textToPaste(edit) };
  });

  const changed = project.sources.filter((source, at) =>
    source.files.some(({ text }, index) => text !== value?.sources[at]?.files[index]?.text),
  );
  const unplaced = changed.find(({ folder }) => folder === undefined);
  const where = unplaced
    ? `in the folder that has ${unplaced.files[0]?.path}`
    : "at the root of your repository";

  // A server's list is fetched again on each connection, so an edit written into it would be lost.
  const served = new Set(
    tools.filter(({ settings }) => settings?.handler?.kind === "mcp").map(({ id }) => id),
  );
  const editsOf = (toolIds: Set<string>): Edit[] => edits.filter((edit) => isEditOf(edit, toolIds));
  const onServers = editsOf(served);

  // The agent sends its tools again with each request, so these edits belong in its code alone.
  const capturedId = project.sources.find((source) => source.captured)?.id;
  const captured = new Set(
    tools.filter(({ place }) => place && place.sourceId === capturedId).map(({ id }) => id),
  );
  const onAgent = [
    ...editsOf(captured),
    ...edits.filter((edit) => needsCode(edit) || (edit.kind === "system" && capturedId)),
  ];
  const isForAgent = onAgent.length === edits.length;

  const writes = followedName !== undefined && !isForAgent;

  function apply(): void {
    if (!patch) return;
    const unapplied = [...refused.map(({ edit }) => edit), ...onServers, ...onAgent];
    const sources = patch.sources.map(
      (source, at) => (source.server && project.sources[at]) || source,
    );
    const { activeVariantId } = project;
    update(
      (current) => ({
        ...withPatchApplied({ ...current, activeVariantId }, sources, unapplied),
        activeVariantId: current.activeVariantId,
      }),
      { label: "applying the edits" },
    );
    setApplied(patch);
    writeToDisk();
  }

  function writeToDisk(): void {
    if (followedName)
      writing.run(() => api.followedFile.write({ id: projectId, overwrite: false }));
  }

  function undoApply(): void {
    undo();
    writeToDisk();
    setApplied(undefined);
  }

  if (!hasChanges && !isDone) {
    return (
      <EmptyState icon={<FileDiff />} title="No edits to apply">
        Change a description or take a fix. It then shows here as a diff of your own file.
      </EmptyState>
    );
  }
  const broken = sourceError(analysis);
  const loaded = new Set(tools.map(({ id }) => id).filter((id) => !analysis.held.includes(id)));
  if (broken && !isDone && edits.some((edit) => toolIdsIn(edit).some((id) => !loaded.has(id)))) {
    return (
      <Callout
        tone="failure"
        title="Fix the error in the source first. Your edits are kept."
        message={broken.message}
      />
    );
  }
  const isWritten = followedName !== undefined && !writing.busy && !writing.error;
  return (
    <Pane
      summary={
        isDone ? (
          <span role="status" className="flex gap-1.5">
            <CircleCheck className="mt-0.75 text-success" />
            {isWritten
              ? `Written to ${followedName}.`
              : "Applied to this project's copy. For the files on your disk, download the patch."}
          </span>
        ) : (
          `“${name}” has ${plural(edits.length, "edit")}${hasNewSystem ? " and a new system prompt" : ""}.${writes ? "" : ` Download the patch, and run “git apply” ${where}.`}`
        )
      }
      error={loading || isDone ? undefined : error?.message}
      actions={
        (value?.diff || isDone) && (
          <>
            {!isDone &&
              changed
                .filter(({ server }) => !server)
                .map((source) => <FolderField key={source.id} source={source} />)}
            {diff && <CopyButton text={diff}>Copy</CopyButton>}
            {isDone && (
              <Button onClick={undoApply}>
                <Undo2 /> Undo
              </Button>
            )}
            {!isDone && !isForAgent && (
              <Button
                variant={writes ? "primary" : "secondary"}
                className={writes ? "order-last" : undefined}
                title={writes ? undefined : "To this project's copy of your source"}
                disabled={
                  analyzing || loading || onServers.length + onAgent.length === edits.length
                }
                onClick={apply}
              >
                {writes ? `Write to ${followedName}` : "Apply"}
              </Button>
            )}
            <Button
              variant={writes || (isDone && isWritten) ? "secondary" : "primary"}
              disabled={!diff}
              onClick={() => download("whetstone.patch", diff ?? "")}
            >
              <Download /> Download .patch
            </Button>
          </>
        )
      }
    >
      {diff === undefined ? undefined : (
        <>
          <ErrorCallout error={writing.error} />
          {onServers.length > 0 && (
            <Callout>
              Edits to an MCP server's tools cannot be applied here. Send their diff to the server's
              owner.
            </Callout>
          )}
          {leftOut.length > 0 && <LeftOutEdits edits={leftOut} />}
          {settings.map((setting) => (
            <SettingLines key={setting.edit.kind} {...setting} />
          ))}
          {notes.length > 0 && (
            <Callout className="max-h-24 shrink-0 overflow-auto">
              {notes.map((note) => (
                <p key={note}>
                  <InlineCode text={note} />
                </p>
              ))}
            </Callout>
          )}
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <section aria-label="Diff" tabIndex={0} className="min-h-0 overflow-auto rounded-md">
            {diff ? (
              <DiffView diff={diff} />
            ) : (
              leftOut.length + settings.length === 0 && (
                <p>The edits change nothing in the source.</p>
              )
            )}
          </section>
        </>
      )}
    </Pane>
  );
}
