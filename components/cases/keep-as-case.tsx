"use client";

import { Check, ListPlus } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { api } from "@/components/api/client";
import { useProject } from "@/components/project/store";
import { useSavedOperation } from "@/components/project/use-saved-operation";
import { Button } from "@/components/ui/button";
import { expectedText } from "./case-text";
import { useCaseChanges } from "./use-case-changes";

const CaseDialog = lazy(() => import("./case-dialog"));

/** The case expects what the run did, which is often the very mistake, so changing it is one more click. */
export function KeepAsCase({ runId }: { runId: string }): ReactNode {
  const { add } = useCaseChanges();
  const { run, busy, error } = useSavedOperation();
  const [keptId, setKeptId] = useState<string>();
  const [editing, setEditing] = useState(false);
  const kept = useProject(({ project }) => keptId && project.cases.find(({ id }) => id === keptId));

  async function keep(): Promise<void> {
    const made = await run(() => api.cases.fromRun({ runId }));
    if (!made) return;
    add([made]);
    setKeptId(made.id);
  }

  return (
    <div className="flex min-w-0 flex-wrap items-center gap-2 text-muted text-xs">
      {kept && (
        <p role="status" className="wrap-anywhere">
          <Check className="mr-1 inline align-[-2px] text-success" />
          Kept as a case that expects{" "}
          <code>{expectedText(kept.expect.map(({ tool }) => tool))}</code>
        </p>
      )}
      <Button size="sm" disabled={busy} onClick={kept ? () => setEditing(true) : keep}>
        {!kept && <ListPlus />}
        {kept ? "Change" : "Keep as a case"}
      </Button>
      {error && (
        <p role="alert" className="text-failure">
          {error}
        </p>
      )}
      <Suspense>
        {kept && editing && <CaseDialog existing={kept} onClose={() => setEditing(false)} />}
      </Suspense>
    </div>
  );
}
