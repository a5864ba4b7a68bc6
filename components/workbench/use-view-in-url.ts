import { useEffect } from "react";
import { paceAddress } from "@/components/ui/pace-address";
import { TABS, type View, type WorkbenchState } from "./state/create-workbench";
import { useWorkbenchStore } from "./store";

export function viewOf(params: Pick<URLSearchParams, "get">): View {
  return {
    selectedToolId: params.get("tool") ?? undefined,
    tab: TABS.find((tab) => tab === params.get("tab")) ?? "describe",
  };
}

function writeView({ selectedToolId, tab }: WorkbenchState): void {
  const url = new URL(location.href);
  if (selectedToolId) url.searchParams.set("tool", selectedToolId);
  else url.searchParams.delete("tool");
  if (tab === "describe") url.searchParams.delete("tab");
  else url.searchParams.set("tab", tab);
  history.replaceState(null, "", url);
}

/** Opens on the tool and tab that the address names, and keeps the address up to date. */
export function useViewInUrl(): void {
  const store = useWorkbenchStore();
  useEffect(() => {
    const { selectedToolId, tab } = viewOf(new URLSearchParams(location.search));
    const state = store.getState();
    if (selectedToolId && selectedToolId !== state.selectedToolId) state.selectTool(selectedToolId);
    if (tab !== state.tab) state.setTab(tab);

    const address = paceAddress();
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
