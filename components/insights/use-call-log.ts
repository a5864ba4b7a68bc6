import { useEffect, useState } from "react";
import { request } from "@/components/api/request";
import type { CallPage } from "@/lib/domain/insights";

const CALLS_A_PAGE = 100;

type Loaded = CallPage & { url: string; wanted: number; error?: string };

export type CallLog = CallPage & { loading: boolean; error?: string; more: () => void };

/** The server answers soon with what it has found, so this asks on until a page is full. */
export function useCallLog(url: string): CallLog {
  const [loaded, setLoaded] = useState<Loaded>();
  const current = loaded?.url === url ? loaded : undefined;
  const loading =
    !current || (!current.error && !!current.next && current.calls.length < current.wanted);

  useEffect(() => {
    if (!loading) return;
    const controller = new AbortController();
    const { signal } = controller;
    const cursor = current?.next ? `&cursor=${current.next.cursor}` : "";
    const before = current ?? { url, calls: [], wanted: CALLS_A_PAGE };
    request<CallPage>(url + cursor, { signal }).then((result) => {
      if (signal.aborted) return;
      if (!result.ok) return setLoaded({ ...before, error: result.error });
      const { calls, next } = result.value;
      setLoaded({ ...before, calls: [...before.calls, ...calls], next });
    });
    return () => controller.abort();
  }, [url, current, loading]);

  return {
    calls: loaded?.calls ?? [],
    next: current?.next,
    error: current?.error,
    loading,
    more: () =>
      setLoaded(
        current && { ...current, error: undefined, wanted: current.calls.length + CALLS_A_PAGE },
      ),
  };
}
