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

export async function listShares(runId?: string): Promise<Result<ShareLink[]>> {
  return attempt(({ shares }) => shares.list(runId));
}

export async function revokeShare(token: string): Promise<Result<void>> {
  return attempt(({ shares }) => shares.revoke(token));
}

export async function publishShare(
  runId: string,
  options: ShareOptions,
  team: { address: string; accessToken: string },
): Promise<Result<{ url: string }>> {
  return attempt(({ shares }) => shares.publish(runId, options, team));
}

export async function forkShare(
  token: string,
): Promise<Result<{ projectId: string; runId?: string }>> {
  return attempt(({ shares }) => shares.fork(token));
}
