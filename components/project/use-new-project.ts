import { useState } from "react";
import { api, upload } from "@/components/api/client";
import { useNavigate } from "@/components/ui/navigation";
import { newProject } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import { resultOf } from "@/lib/utils/result";

type NewProject = {
  /** Each of these goes to the project that it makes, or sets `error`. */
  create: (project: Project) => Promise<void>;
  createBlank: () => Promise<void>;
  createFromExample: (id: string) => Promise<void>;
  /** Takes a project file, a run file or a run's HTML page. */
  importFile: (text: string) => Promise<void>;
  busy: boolean;
  error?: string;
  setError: (error: string | undefined) => void;
};

export function useNewProject(): NewProject {
  const navigate = useNavigate();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function open(creating: Promise<{ id: string; runId?: string }>): Promise<void> {
    setBusy(true);
    const result = await resultOf(creating);
    setBusy(result.ok);
    setError(result.ok ? undefined : result.error);
    if (!result.ok) return;
    const { id, runId } = result.value;
    navigate(runId ? `/p/${id}?run=${runId}` : `/p/${id}`);
  }

  return {
    create: (project) => open(api.projects.create(project)),
    createBlank: () => open(api.projects.create(newProject({ name: "Untitled" }))),
    createFromExample: (id) => open(api.projects.createFromExample({ id })),
    importFile: (text) => open(upload("/api/import", new Blob([text]))),
    busy,
    error,
    setError,
  };
}
