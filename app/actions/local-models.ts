"use server";

import { attempt } from "@/app/whetstone";
import type { Result } from "@/lib/utils/result";

export async function downloadLocalModel(id: string): Promise<Result<void>> {
  return attempt(async ({ localModels }) => localModels.download(id));
}

export async function cancelLocalModel(id: string): Promise<Result<void>> {
  return attempt(({ localModels }) => localModels.cancel(id));
}

export async function removeLocalModel(id: string): Promise<Result<void>> {
  return attempt(({ localModels }) => localModels.remove(id));
}
