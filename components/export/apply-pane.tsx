import { CircleCheck, Download, FileDiff, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { CopyButton } from "@/components/ui/copy-button";
import { download } from "@/components/ui/download";
import { EmptyState } from "@/components/ui/empty-state";
import { useRequest } from "@/components/ui/use-request";
import { useWorkbench } from "@/components/workbench/store";
import { activeVariant } from "@/lib/domain/new-project";
import type { Source } from "@/lib/domain/source";
import { plural } from "@/lib/utils/phrases";
import { DiffView } from "./diff-view";
import { Pane } from "./pane";
import { withPatchApplied } from "./with-patch-applied";

export function ApplyPane(): ReactNode {
  const project = useWorkbench((state) => state.project);
  const conflicts = useWorkbench(({ analysis }) => analysis.conflicts);
  const tools = useWorkbench(({ analysis }) => analysis.tools);
  const analyzing = useWorkbench((state) => state.analyzing);
  const update = useWorkbench((state) => state.update);
  const undo = useWorkbench((state) => state.undo);
  const [appliedDiff, setAppliedDiff] = useState<string>();
  const { name, edits } = activeVariant(project);
  const isDone = appliedDiff !== undefined;
  const { value, error, loading } = useRequest<{ sources: Source[]; diff: string }>(
    edits.length > 0 && !isDone ? "/api/patch" : undefined,
    { ...project, cases: [] },
  );
  const patch = loading ? undefined : value;
  const diff = appliedDiff ?? patch?.diff;

  const firstPath = diff?.match(/^--- a\/(.+)/)?.[1] ?? "your file";

  // A server's list is fetched anew, so an edit written into it would be lost.
  const served = new Set(
    tools.filter(({ settings }) => settings?.handler?.kind === "mcp").map(({ id }) => id),
  );
  const onServers = edits.filter((edit) =>
    (edit.kind === "merge" ? edit.branches : [edit]).some(({ toolId }) => served.has(toolId)),
  );

  function apply(): void {
    if (!patch) return;
    const unapplied = [...conflicts.map(({ edit }) => edit), ...onServers];
    const sources = patch.sources.map(
      (source, at) => (source.server && project.sources[at]) || source,
    );
    update((current) => withPatchApplied(current, sources, unapplied), {
      label: "applying the edits",
    });
    setAppliedDiff(patch.diff);
  }

  function takeBack(): void {
    undo();
    setAppliedDiff(undefined);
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
          `“${name}” has ${plural(edits.length, "edit")}, shown as a diff of your source. Download it, and run “git apply” in the folder that has ${firstPath}.`
        )
      }
      error={loading || isDone ? undefined : error}
      actions={
        diff && (
          <>
            <CopyButton text={diff}>Copy</CopyButton>
            <Button title="For git apply" onClick={() => download("whetstone.patch", diff)}>
              <Download /> Download .patch
            </Button>
            <Button
              variant={isDone ? "secondary" : "primary"}
              disabled={!isDone && (analyzing || onServers.length === edits.length)}
              onClick={isDone ? takeBack : apply}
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
              Edits to an MCP server's tools stay edits. Their diff is for whoever owns the server.
            </Callout>
          )}
          {conflicts.length > 0 && (
            <Callout tone="wait">
              Left out, since the source has changed: {plural(conflicts.length, "edit")}. Review
              under “All findings”.
            </Callout>
          )}
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
          <section aria-label="Diff" tabIndex={0} className="min-h-0 overflow-auto rounded-md">
            {diff ? <DiffView diff={diff} /> : <p>The edits change nothing in the source.</p>}
          </section>
        </>
      )}
    </Pane>
  );
}
