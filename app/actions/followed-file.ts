"use server";

import { attempt } from "@/app/whetstone";
import type { Result } from "@/lib/utils/result";

export async function writeFollowedFile(
  projectId: string,
  overwrite: boolean,
): Promise<Result<void>> {
  return attempt(({ followers }) => followers.get(projectId)?.write(overwrite === true));
}

export async function loadFollowedFile(projectId: string): Promise<Result<void>> {
  return attempt(({ followers }) => followers.get(projectId)?.load());
}
