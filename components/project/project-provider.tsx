"use client";

import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { api } from "@/components/api/client";
import type { Analysis } from "@/lib/domain/analysis";
import type { StoredProject } from "@/lib/domain/project";
import { resultOf } from "@/lib/utils/result";
import { createProjectStore, type OpenProject } from "./create-project-store";
import { keepUnsaved } from "./keep-unsaved";
import { toolsetFieldsOf } from "./project-changes";
import { ProjectContext } from "./store";
import { viewOf } from "./use-view-in-url";

/** An open project outlives its page, so that it finishes saving and the Back button does not show an older copy. */
const opened = new Map<string, OpenProject>();

type Props = { stored: StoredProject; analysis: Analysis; children: ReactNode };

export function ProjectProvider({ stored, analysis, children }: Props): ReactNode {
  const params = useSearchParams();
  const [open] = useState(() => {
    const known = opened.get(stored.id);
    if (known && (known.autosave.unsaved() || known.autosave.revision() >= stored.revision))
      return known;
    return createProjectStore({
      stored,
      analysis,
      view: viewOf(params),
      save: (revision, project) =>
        resultOf(api.projects.save({ id: stored.id, revision, project })),
      analyze: (project, signal) =>
        resultOf(api.tools.analyze(toolsetFieldsOf(project), { signal })),
    });
  });

  useEffect(() => {
    if (opened.get(stored.id) === open) return;
    opened.set(stored.id, open);
    keepUnsaved(open);
  }, [open, stored.id]);

  return <ProjectContext value={open.store}>{children}</ProjectContext>;
}
