import { useState } from "react";
import { createProject } from "@/app/actions/projects";
import { settled } from "@/components/api/request";
import { useNavigate } from "@/components/ui/navigation";
import { newProject } from "@/lib/domain/new-project";
import type { Result } from "@/lib/utils/result";

type Made = { id: string; runId?: string };

type NewProject = {
  /** Goes to the project that the action makes, or sets `error`. */
  open: (action: Promise<Result<Made>>) => Promise<void>;
  openBlank: () => Promise<void>;
  busy: boolean;
  error?: string;
  setError: (error: string | undefined) => void;
};

export function useNewProject(): NewProject {
  const navigate = useNavigate();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function open(action: Promise<Result<Made>>): Promise<void> {
    setBusy(true);
    const result = await settled(action);
    setBusy(result.ok);
    setError(result.ok ? undefined : result.error);
    if (!result.ok) return;
    const { id, runId } = result.value;
    navigate(runId ? `/p/${id}?run=${runId}` : `/p/${id}`);
  }

  const openBlank = (): Promise<void> => open(createProject(newProject({ name: "Untitled" })));
  return { open, openBlank, busy, error, setError };
}
