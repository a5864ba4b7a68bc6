"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { saveProject } from "@/app/actions/projects";
import { request, settled } from "@/components/api/request";
import type { Analysis } from "@/lib/domain/analysis";
import type { StoredProject } from "@/lib/domain/project";
import { createProjectStore, type OpenProject } from "./create-project-store";
import { keepUnsaved } from "./keep-unsaved";
import { ProjectContext } from "./store";
import { viewOf } from "./use-view-in-url";

/** A workbench outlives its page, so it finishes saving, and Back does not bring an older copy. */
const opened = new Map<string, OpenProject>();

type Props = { stored: StoredProject; analysis: Analysis; children: ReactNode };

export function ProjectProvider({ stored, analysis, children }: Props): ReactNode {
  const params = useSearchParams();
  const [workbench] = useState(() => {
    const known = opened.get(stored.id);
    if (known && (known.autosave.unsaved() || known.autosave.revision() >= stored.revision))
      return known;
    return createProjectStore({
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

  return <ProjectContext value={workbench.store}>{children}</ProjectContext>;
}
