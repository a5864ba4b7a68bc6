"use server";

import { attempt } from "@/app/whetstone";
import type { OptimizeInput } from "@/lib/domain/optimization";
import type { Result } from "@/lib/utils/result";

/** Works on the project as it was last saved. */
export async function startOptimization(
  projectId: string,
  request: OptimizeInput,
): Promise<Result<{ optimizationId: string }>> {
  return attempt(({ optimizer }) => optimizer.start(projectId, request));
}

export async function stopOptimization(id: string): Promise<Result<void>> {
  return attempt(({ optimizer }) => optimizer.stop(id));
}

export async function removeOptimization(id: string): Promise<Result<void>> {
  return attempt(({ optimizer }) => optimizer.remove(id));
}
