import { startRunAction } from "@/app/actions";
import { UNREACHABLE } from "@/components/api/client";
import { checkSessionEnded, SESSION_ENDED } from "@/components/api/session";
import type { RunRequest } from "@/lib/domain/run";

/** Gives the id of the new run. Like an operation, it rejects with a message for the user. */
export async function startRun(request: RunRequest): Promise<string> {
  const started = await startRunAction(request).catch(async () => {
    throw new Error((await checkSessionEnded()) ? SESSION_ENDED : UNREACHABLE);
  });
  if (!started.ok) throw new Error(started.error);
  return started.value.runId;
}

export function streamOf(runId: string): string {
  return `/api/runs/${encodeURIComponent(runId)}/stream`;
}
