import type { UseQueryResult } from "@tanstack/react-query";
import { resultOf } from "@/lib/utils/result";

/** Reads a query again once a change is made. Resolves with what went wrong, if anything did. */
export async function refetchAfter(
  change: Promise<void>,
  query: Pick<UseQueryResult, "refetch">,
): Promise<string | undefined> {
  const changed = await resultOf(change);
  return changed.ok ? (await query.refetch()).error?.message : changed.error;
}
