import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck, Download, FileDiff, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { queries } from "@/components/api/client";
import { download } from "@/components/browser/download";
import { toolsetFieldsOf } from "@/components/project/project-changes";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CopyButton } from "@/components/ui/copy-button";
import { EmptyState } from "@/components/ui/empty-state";
import { InlineCode } from "@/components/ui/inline-code";
import { subjectOf } from "@/lib/domain/edited-tool";
import { activeVariant } from "@/lib/domain/new-project";
import type { Patch } from "@/lib/domain/patch";
import { withPatchApplied } from "@/lib/schema/follow-edits";
import { code, plural } from "@/lib/utils/phrases";
import { DiffView } from "./diff-view";
import { FolderField } from "./folder-field";
import { Pane } from "./pane";

export function ApplyPane(): ReactNode {
  const project = useProject((state) => state.project);
  const tools = useProject(({ analysis }) => analysis.tools);
  const analyzing = useProject((state) => state.analyzing);
  const { update, undo } = useProjectActions();
  const [applied, setApplied] = useState<Patch>();
  const { name, edits } = activeVariant(project);
  const isDone = applied !== undefined;
  const {
    data: value,
    error,
    isFetching: loading,
  } = useQuery(
    queries.tools.patch.queryOptions({
      input: toolsetFieldsOf(project),
      enabled: edits.length > 0 && !isDone,
      placeholderData: keepPreviousData,
    }),
  );
  const patch = applied ?? (loading ? undefined : value);
  const diff = patch?.diff;
  const { refused = [], notes = [] } = patch ?? {};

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
  const onServers = edits.filter((edit) =>
    (edit.kind === "merge" ? edit.branches : [edit]).some(({ toolId }) => served.has(toolId)),
  );

  function apply(): void {
    if (!patch) return;
    const unapplied = [...refused.map(({ edit }) => edit), ...onServers];
    const sources = patch.sources.map(
      (source, at) => (source.server && project.sources[at]) || source,
    );
    update((current) => withPatchApplied(current, sources, unapplied), {
      label: "applying the edits",
    });
    setApplied(patch);
  }

  function undoApply(): void {
    undo();
    setApplied(undefined);
  }

  if (edits.length === 0 && !isDone) {
    return (
      <EmptyState icon={<FileDiff />} title="No edits to apply">
        Change a description or take a fix. It then shows here as a diff of your own file.
      </EmptyState>
    );
  }
  return (
    <Pane
      summary={
        isDone ? (
          <span role="status" className="flex gap-1.5">
            <CircleCheck className="mt-0.75 text-success" />
            Applied to the project's source. For the files on your disk, download the patch; if the
            project follows a file, close this and choose “Write to”.
          </span>
        ) : (
          `“${name}” has ${plural(edits.length, "edit")}, shown as a diff of your source. Download it, and run “git apply” ${where}.`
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
            <Button
              title="For git apply"
              disabled={!diff}
              onClick={() => download("whetstone.patch", diff ?? "")}
            >
              <Download /> Download .patch
            </Button>
            <Button
              variant={isDone ? "secondary" : "primary"}
              disabled={!isDone && (analyzing || loading || onServers.length === edits.length)}
              onClick={isDone ? undoApply : apply}
            >
              {isDone && <Undo2 />}
              {isDone ? "Undo" : "Apply"}
            </Button>
          </>
        )
      }
    >
      {diff === undefined ? undefined : (
        <>
          {onServers.length > 0 && (
            <Callout>
              Edits to an MCP server's tools cannot be applied here. Send their diff to the server's
              owner.
            </Callout>
          )}
          {refused.length > 0 && (
            <Callout
              tone="wait"
              className="max-h-36 shrink-0 overflow-auto"
              title={`${plural(refused.length, "edit")} left out of the patch, and kept in the variant`}
            >
              <ul>
                {refused.map(({ edit, message }, at) => (
                  <li key={at}>
                    <InlineCode
                      text={
                        message.includes(code(subjectOf(edit)))
                          ? message
                          : `${code(subjectOf(edit))}: ${message}`
                      }
                    />
                  </li>
                ))}
              </ul>
            </Callout>
          )}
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
              refused.length === 0 && <p>The edits change nothing in the source.</p>
            )}
          </section>
        </>
      )}
    </Pane>
  );
}
