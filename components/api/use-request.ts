import { useEffect, useState } from "react";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";
import { request } from "./request";

type Answer<Value> = { value?: Value; error?: string; loading: boolean };

/**
 * Asks again whenever the URL or the body's content changes, and drops stale answers.
 * The last answer stays while the next loads. Without a URL it asks nothing.
 */
export function useRequest<Value>(url: string | undefined, body?: unknown): Answer<Value> {
  const json = stringifyJson(body);
  const [last, setLast] = useState<{ url: string; json?: string; result: Result<Value> }>();
  useEffect(() => {
    if (url === undefined) return;
    const controller = new AbortController();
    const { signal } = controller;
    request<Value>(url, { body: json && parseJsonOrThrow(json), signal }).then((result) => {
      if (!signal.aborted) setLast({ url, json, result });
    });
    return () => controller.abort();
  }, [url, json]);
  const loading = url !== undefined && (last?.url !== url || last.json !== json);
  if (!last) return { loading };
  return last.result.ok
    ? { value: last.result.value, loading }
    : { error: last.result.error, loading };
}
