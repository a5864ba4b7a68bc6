"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { type ReactNode, useMemo, useState } from "react";
import { api, queries, upload } from "@/components/api/client";
import { useProject, useProjectActions } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout, ErrorCallout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { InlineCode } from "@/components/ui/inline-code";
import { SelectField } from "@/components/ui/select-field";
import { Spinner } from "@/components/ui/spinner";
import { TextChange } from "@/components/ui/text-change";
import type { SourceFile } from "@/lib/domain/source";
import { editsToward } from "@/lib/schema/edits-toward";
import { toggled } from "@/lib/utils/collections";
import { named, plural } from "@/lib/utils/phrases";

type Props = {
  /** A shared run or a project file. Without one, another project is chosen. */
  file?: SourceFile;
  onClose: () => void;
};

export default function TakeEditsDialog({ file, onClose }: Props): ReactNode {
  const ownId = useProject((state) => state.projectId);
  const mine = useProject(({ analysis }) => analysis.edited);
  const { addEdits, selectTool } = useProjectActions();
  const projects = useQuery(queries.projects.list.queryOptions({ enabled: !file }));
  const others = projects.data?.filter(({ id }) => id !== ownId) ?? [];
  const [projectId = others[0]?.id, setProjectId] = useState<string>();
  const theirs = useQuery({
    // A file may be large, so its text is not part of the key. It stays the same while this is open.
    queryKey: ["offered tools", file?.path, projectId],
    queryFn: file
      ? () => upload("/api/offered-tools", new Blob([file.text]))
      : projectId
        ? () => api.tools.offeredByProject({ id: projectId })
        : skipToken,
  });
  const loading = projects.isLoading || theirs.isLoading;
  const error = (projects.error ?? theirs.error)?.message;
  const found = useMemo(
    () => (loading || !theirs.data ? undefined : editsToward(mine, theirs.data)),
    [mine, theirs.data, loading],
  );
  // By subject, since the changes are computed again whenever an analysis arrives.
  const [declined, setDeclined] = useState<string[]>([]);
  const edits =
    found?.changes.flatMap((each) => (declined.includes(each.subject) ? [] : each.edit)) ?? [];

  function take(): void {
    addEdits(edits, { label: "taking the edits" });
    const [first] = edits;
    if (first && "toolId" in first) selectTool(first.toolId, "describe");
    onClose();
  }

  return (
    <Dialog
      size="lg"
      title="Take edits"
      description={`Where the names and descriptions in ${file?.path ?? "another project"} differ from yours. The edits that you take are added to this variant, and your source stays as it is.`}
      onClose={onClose}
      footer={
        <Button variant="primary" disabled={edits.length === 0} onClick={take}>
          Take {plural(edits.length, "edit")}
        </Button>
      }
    >
      <div className="flex min-h-32 flex-col gap-3">
        {others.length > 0 && (
          <SelectField
            inline
            label="From"
            value={projectId}
            onChange={setProjectId}
            options={others.map(({ id, name }) => [id, name])}
          />
        )}
        {loading && <Spinner className="m-auto text-faint" />}
        <ErrorCallout error={error} />
        {!projectId && projects.data && (
          <Callout>There is no other project. Drop a colleague's run on the workbench.</Callout>
        )}
        {found?.changes.length === 0 && <Callout>No name or description differs.</Callout>}
        {!!found?.changes.length && (
          <ul aria-label="Edits" className="divide-y overflow-hidden rounded-lg border">
            {found.changes.map((change) => (
              <li key={change.subject}>
                <Checkbox
                  label={change.subject}
                  className="wrap-anywhere px-3 py-1.5 font-medium font-mono text-xs"
                  checked={!declined.includes(change.subject)}
                  onChange={(on) => setDeclined(toggled(declined, change.subject, !on))}
                />
                <TextChange was={change.was} text={change.text} />
              </li>
            ))}
          </ul>
        )}
        {!!found?.unmatched.length && (
          <p className="text-faint text-xs">
            <InlineCode
              text={`Left out, since this project has no such tool: ${named(found.unmatched.map((name) => ({ name })))}.`}
            />
          </p>
        )}
      </div>
    </Dialog>
  );
}
