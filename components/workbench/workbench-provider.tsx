"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { saveProject } from "@/app/actions/projects";
import { request, settled } from "@/components/ui/request";
import type { Analysis } from "@/lib/domain/analysis";
import type { StoredProject } from "@/lib/domain/project";
import { createWorkbench, type Workbench } from "./state/create-workbench";
import { keepUnsaved } from "./state/keep-unsaved";
import { WorkbenchContext } from "./store";
import { viewOf } from "./use-view-in-url";

/** A workbench outlives its page, so it finishes saving, and Back does not bring an older copy. */
const opened = new Map<string, Workbench>();

type Props = { stored: StoredProject; analysis: Analysis; children: ReactNode };

export function WorkbenchProvider({ stored, analysis, children }: Props): ReactNode {
  const params = useSearchParams();
  const [workbench] = useState(() => {
    const known = opened.get(stored.id);
    if (known && (known.autosave.unsaved() || known.autosave.revision() >= stored.revision))
      return known;
    return createWorkbench({
      stored,
      analysis,
      view: viewOf(params),
      save: (revision, project) => settled(saveProject(stored.id, revision, project)),
      analyze: (project, signal) =>
        request("/api/analyze", { body: { ...project, cases: [] }, signal }),
    });
  });

  useEffect(() => {
    if (opened.get(stored.id) === workbench) return;
    opened.set(stored.id, workbench);
    keepUnsaved(workbench);
  }, [workbench, stored.id]);

  return <WorkbenchContext value={workbench.store}>{children}</WorkbenchContext>;
}
