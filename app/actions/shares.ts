"use server";

import { attempt } from "@/app/whetstone";
import type { ShareLink, ShareOptions } from "@/lib/domain/share";
import type { Result } from "@/lib/utils/result";

export async function createShare(
  runId: string,
  options: ShareOptions,
): Promise<Result<ShareLink>> {
  return attempt(({ shares }) => shares.create(runId, options));
}

export async function shareExperiment(
  id: string,
  expiresInDays?: number,
): Promise<Result<ShareLink>> {
  return attempt(({ experiments }) => experiments.share(id, expiresInDays));
}

export async function listShares(subjectId?: string): Promise<Result<ShareLink[]>> {
  return attempt(({ shares }) => shares.list(subjectId));
}

export async function revokeShare(token: string): Promise<Result<void>> {
  return attempt(({ shares }) => shares.revoke(token));
}

export async function publishShare(
  runId: string,
  options: ShareOptions,
  team: { address: string; accessToken: string },
): Promise<Result<ShareLink>> {
  return attempt(({ shares }) => shares.publish(runId, options, team));
}

export async function forkShare(
  token: string,
): Promise<Result<{ projectId: string; runId?: string }>> {
  return attempt(({ shares }) => shares.fork(token));
}
