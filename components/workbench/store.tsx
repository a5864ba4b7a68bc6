"use client";

import { createContext, useContext } from "react";
import { type StoreApi, useStore } from "zustand";
import type { WorkbenchState } from "./state/create-workbench";

export const WorkbenchContext = createContext<StoreApi<WorkbenchState> | undefined>(undefined);

/** For reading the state in a handler, without rendering on each change. */
export function useWorkbenchStore(): StoreApi<WorkbenchState> {
  const store = useContext(WorkbenchContext);
  if (!store) throw new Error("The workbench's store exists only inside a project's pages.");
  return store;
}

/** The selector must return a part of the state, not a new object. */
export function useWorkbench<Selected>(selector: (state: WorkbenchState) => Selected): Selected {
  return useStore(useWorkbenchStore(), selector);
}
