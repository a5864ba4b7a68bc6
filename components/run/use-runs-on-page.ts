import { useEffect, useState } from "react";
import { request } from "@/components/api/request";
import type { RunSummary } from "@/lib/domain/run";

export type RunsOnPage = { runs: RunSummary[]; more: boolean };

const LIVE_MS = 1_000;
/** Another tab, a command or a colleague may start a run. */
const IDLE_MS = 5_000;

/** A page of runs that keeps itself up to date while it is in view. */
export function useRunsOnPage(url: string, rendered: RunsOnPage): RunsOnPage {
  const [polled, setPolled] = useState<{ since: RunsOnPage; page: RunsOnPage }>();
  const page = polled?.since === rendered ? polled.page : rendered;
  const live = page.runs.some(({ durationMs }) => durationMs === undefined);

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const wait = () => window.setTimeout(poll, live ? LIVE_MS : IDLE_MS);
    async function poll(): Promise<void> {
      const result = document.hidden ? undefined : await request<RunsOnPage>(url, { signal });
      if (signal.aborted) return;
      if (result?.ok) setPolled({ since: rendered, page: result.value });
      timer = wait();
    }
    let timer = wait();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [url, rendered, live]);

  return page;
}
