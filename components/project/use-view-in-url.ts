import { useEffect } from "react";
import { throttleUrlChanges } from "@/components/browser/throttle-url-changes";
import { setUrlState } from "@/components/browser/use-url-state";
import { type ProjectState, TABS, type View } from "./create-project-store";
import { useProjectStore } from "./store";

export function viewOf(params: Pick<URLSearchParams, "get">): View {
  return {
    selectedToolId: params.get("tool") ?? undefined,
    tab: TABS.find((tab) => tab === params.get("tab")) ?? "describe",
  };
}

function writeView({ selectedToolId, tab }: ProjectState): void {
  setUrlState({ tool: selectedToolId || undefined, tab: tab === "describe" ? undefined : tab });
}

/** Opens on the tool and tab that the address names, and keeps the address up to date. */
export function useViewInUrl(): void {
  const store = useProjectStore();
  useEffect(() => {
    const { selectedToolId, tab } = viewOf(new URLSearchParams(location.search));
    const state = store.getState();
    if (selectedToolId && selectedToolId !== state.selectedToolId) state.selectTool(selectedToolId);
    if (tab !== state.tab) state.setTab(tab);

    const address = throttleUrlChanges();
    const unsubscribe = store.subscribe((now, before) => {
      if (now.selectedToolId === before.selectedToolId && now.tab === before.tab) return;
      address.write(() => writeView(now));
    });
    return () => {
      address.cancel();
      unsubscribe();
    };
  }, [store]);
}
