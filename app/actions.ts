"use server";

import { getWhetstone } from "@/app/whetstone";
import type { RunRequest } from "@/lib/domain/run";
import { messageFor } from "@/lib/utils/errors";
import type { Result } from "@/lib/utils/result";

/** The one server action. A failure is returned, because Next hides the message of a thrown error. */
export async function startRunAction(request: RunRequest): Promise<Result<{ runId: string }>> {
  const { api } = await getWhetstone();
  try {
    return { ok: true, value: await api.runs.start(request) };
  } catch (error) {
    return { ok: false, error: messageFor(error) };
  }
}
