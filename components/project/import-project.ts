import { request } from "@/components/api/request";
import type { Result } from "@/lib/utils/result";

/** Makes a project from a project file, a run file or a run's HTML page. */
export function importProject(text: string): Promise<Result<{ id: string; runId?: string }>> {
  return request("/api/import", { body: new Blob([text]) });
}
