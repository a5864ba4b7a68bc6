import { useCallback, useEffect, useRef } from "react";
import type { Selection } from "@/components/timeline/turn";
import { useQuery } from "@/components/ui/use-query";
import type { RunView } from "@/lib/domain/run";
import { growingTimeline } from "@/lib/trace/growing-timeline";

/** Browsers limit how often the address may change, and a held arrow key is faster. */
const SETTLE_MS = 150;

/** `?row=` is the selected row's key, and `?turn=` its run where that is an earlier one. */
export function useRowInUrl(
  conversation: RunView[],
  runId: string,
): { selected?: Selection; onSelect: (selection?: Selection) => void } {
  const [query, setQuery] = useQuery();
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  const onSelect = useCallback(
    (selection?: Selection) => {
      const turn = selection?.runId === runId ? undefined : selection?.runId;
      const { pathname } = location;
      clearTimeout(timer.current);
      timer.current = window.setTimeout(() => {
        const unchanged = !selection && !new URLSearchParams(location.search).has("row");
        if (location.pathname === pathname && !unchanged) setQuery({ row: selection?.key, turn });
      }, SETTLE_MS);
    },
    [runId, setQuery],
  );
  const run = conversation.find(({ id }) => id === (query.get("turn") ?? runId));
  const key = query.get("row");
  const exists = run && key && growingTimeline(run.events).rows.some((row) => row.key === key);
  return { selected: exists ? { runId: run.id, key } : undefined, onSelect };
}
