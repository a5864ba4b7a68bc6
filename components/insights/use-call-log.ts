import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { queries } from "@/components/api/client";
import type { CallPage } from "@/lib/domain/insights";

const CALLS_PER_PAGE = 100;

export type CallLog = CallPage & { loading: boolean; error?: string; more: () => void };

/** The server answers quickly with what it has found so far, so this asks again until a page is full. */
export function useCallLog(projectId: string, query: string): CallLog {
  const filter = Object.fromEntries(new URLSearchParams(query));
  const { data, error, isFetching, isPlaceholderData, fetchNextPage } = useInfiniteQuery(
    queries.insights.log.infiniteOptions({
      input: (cursor: string | undefined) => ({ ...filter, projectId, cursor }),
      initialPageParam: undefined,
      getNextPageParam: (page) => page.next?.cursor,
      placeholderData: keepPreviousData,
    }),
  );
  const calls = useMemo(() => data?.pages.flatMap((page) => page.calls) ?? [], [data]);
  const next = isPlaceholderData ? undefined : data?.pages.at(-1)?.next;
  const [wanted, setWanted] = useState({ query, calls: CALLS_PER_PAGE });
  if (wanted.query !== query) setWanted({ query, calls: CALLS_PER_PAGE });

  const missingCursor = !error && calls.length < wanted.calls ? next?.cursor : undefined;
  useEffect(() => {
    if (missingCursor) fetchNextPage({ cancelRefetch: false });
  }, [missingCursor, fetchNextPage]);

  return {
    calls,
    next,
    error: error?.message,
    loading: isFetching || missingCursor !== undefined,
    more() {
      setWanted({ query, calls: calls.length + CALLS_PER_PAGE });
      fetchNextPage({ cancelRefetch: false });
    },
  };
}
