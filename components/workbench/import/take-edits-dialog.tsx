"use client";

import { type ReactNode, useMemo, useState } from "react";
import { useRequest } from "@/components/api/use-request";
import { useProject } from "@/components/project/store";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { InlineCode } from "@/components/ui/inline-code";
import { Select } from "@/components/ui/input";
import { Spinner } from "@/components/ui/spinner";
import { TextChange } from "@/components/ui/text-change";
import type { ProjectSummary } from "@/lib/domain/project";
import type { SourceFile } from "@/lib/domain/source";
import { editsToward } from "@/lib/schema/edits-toward";
import { named, plural } from "@/lib/utils/phrases";
import { useOfferedTools } from "./use-offered-tools";

type Props = {
  /** A shared run or a project file. Without one, another project is chosen. */
  file?: SourceFile;
  onClose: () => void;
};

export function TakeEditsDialog({ file, onClose }: Props): ReactNode {
  const ownId = useProject((state) => state.projectId);
  const mine = useProject(({ analysis }) => analysis.edited);
  const addEdits = useProject((state) => state.addEdits);
  const selectTool = useProject((state) => state.selectTool);
  const projects = useRequest<ProjectSummary[]>(file ? undefined : "/api/projects");
  const others = projects.value?.filter(({ id }) => id !== ownId) ?? [];
  const [projectId = others[0]?.id, setProjectId] = useState<string>();
  const theirs = useOfferedTools(file?.text, projectId);
  const loading = projects.loading || theirs.loading;
  const error = projects.error ?? (loading ? undefined : theirs.error);
  const found = useMemo(
    () => (loading || !theirs.value ? undefined : editsToward(mine, theirs.value)),
    [mine, theirs.value, loading],
  );
  // By subject, since the changes are worked out anew whenever an analysis arrives.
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
      description={`Where the names and descriptions in ${file?.path ?? "another project"} differ from yours. What you take joins this variant, and your source stays as it is.`}
      onClose={onClose}
      footer={
        <Button variant="primary" disabled={edits.length === 0} onClick={take}>
          Take {plural(edits.length, "edit")}
        </Button>
      }
    >
      <div className="flex min-h-32 flex-col gap-3">
        {others.length > 0 && (
          <Field inline label="From">
            <Select value={projectId} onChange={({ target }) => setProjectId(target.value)}>
              {others.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        )}
        {loading && <Spinner className="m-auto text-faint" />}
        {error && <Callout tone="failure">{error}</Callout>}
        {!projectId && projects.value && (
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
                  onChange={(on) =>
                    setDeclined(
                      on
                        ? declined.filter((each) => each !== change.subject)
                        : [...declined, change.subject],
                    )
                  }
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
