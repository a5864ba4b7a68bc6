"use client";

import { createContext, useContext, useSyncExternalStore } from "react";
import { type StoreApi, useStore } from "zustand";
import type { ProjectState } from "./create-project-store";

export const ProjectContext = createContext<StoreApi<ProjectState> | undefined>(undefined);

/** For reading the state in a handler, without rendering on each change. */
export function useProjectStore(): StoreApi<ProjectState> {
  const store = useContext(ProjectContext);
  if (!store) throw new Error("The project's store exists only inside a project's pages.");
  return store;
}

/** The selector must return a part of the state, not a new object. */
export function useProject<Selected>(selector: (state: ProjectState) => Selected): Selected {
  return useStore(useProjectStore(), selector);
}

const neverChanges = (): (() => void) => () => {};

/** For a dialog that also opens on the start screen, where there is no project. */
export function useOpenProject(): ProjectState | undefined {
  const store = useContext(ProjectContext);
  const read = (): ProjectState | undefined => store?.getState();
  return useSyncExternalStore(store?.subscribe ?? neverChanges, read, read);
}

type Actions = Pick<
  ProjectState,
  | "update"
  | "addEdits"
  | "undo"
  | "redo"
  | "saveNow"
  | "selectTool"
  | "reveal"
  | "setTab"
  | "setPane"
>;

/** The store's functions never change, so they need no selector. */
export function useProjectActions(): Actions {
  return useProjectStore().getState();
}
