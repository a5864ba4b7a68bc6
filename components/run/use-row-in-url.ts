import { useCallback, useEffect, useState } from "react";
import { throttleUrlChanges } from "@/components/browser/throttle-url-changes";
import { useUrlState } from "@/components/browser/use-url-state";
import type { Selection } from "@/components/timeline/turn";
import type { RunView } from "@/lib/domain/run";
import { growingTimeline } from "@/lib/trace/timeline/growing-timeline";

/** `?row=` is the selected row's key, and `?turn=` its run where that is an earlier one. */
export function useRowInUrl(
  conversation: RunView[],
  runId: string,
): { selected?: Selection; onSelect: (selection?: Selection) => void } {
  const [query, setUrlState] = useUrlState();
  const [address] = useState(throttleUrlChanges);
  useEffect(() => address.cancel, [address]);
  const onSelect = useCallback(
    (selection?: Selection) => {
      const turn = selection?.runId === runId ? undefined : selection?.runId;
      if (!selection && !new URLSearchParams(location.search).has("row")) return address.cancel();
      address.write(() => setUrlState({ row: selection?.key, turn }));
    },
    [runId, setUrlState, address],
  );
  const run = conversation.find(({ id }) => id === (query.get("turn") ?? runId));
  const key = query.get("row");
  const exists = run && key && growingTimeline(run.events).rows.some((row) => row.key === key);
  return { selected: exists ? { runId: run.id, key } : undefined, onSelect };
}
