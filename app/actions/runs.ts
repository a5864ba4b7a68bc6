"use server";

import { attempt } from "@/app/whetstone";
import type { RunRequest } from "@/lib/domain/run";
import type { HandlerReply } from "@/lib/domain/toolbox";
import type { Result } from "@/lib/utils/result";

/** Runs the project as it was last saved. */
export async function startRun(request: RunRequest): Promise<Result<{ runId: string }>> {
  return attempt(({ runs }) => runs.start(request));
}

/** Starts both or neither. */
export async function startTwoRuns(
  a: RunRequest,
  b: RunRequest,
): Promise<Result<[string, string]>> {
  return attempt(async ({ runs }) => {
    const first = await runs.start(a);
    const second = await runs.start({ ...b, isSecondOfTwo: true }).catch(async (error: unknown) => {
      await runs.stop(first.runId);
      throw error;
    });
    return [first.runId, second.runId];
  });
}

export async function stopRun(runId: string): Promise<Result<void>> {
  return attempt(({ runs }) => runs.stop(runId));
}

export async function approveCall(
  runId: string,
  callId: string,
  allowed: boolean,
): Promise<Result<void>> {
  return attempt(({ runs }) => runs.approve(runId, callId, allowed));
}

export async function answerCall(
  runId: string,
  callId: string,
  reply: HandlerReply,
): Promise<Result<void>> {
  return attempt(({ runs }) => runs.answer(runId, callId, reply));
}
