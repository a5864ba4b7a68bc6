import { createStore, type StoreApi } from "zustand/vanilla";
import type { Analysis } from "@/lib/domain/analysis";
import { capturedSourceOf, withCapturedSource } from "@/lib/domain/captured-source";
import type { Edit } from "@/lib/domain/edit";
import type { Project, StoredProject } from "@/lib/domain/project";
import type { Place } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { withEdit } from "@/lib/schema/edits";
import { renamesBetween, toolsNotIn, withSourceRenames } from "@/lib/schema/source-renames";
import { canonicalJson } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";
import { type Autosave, createAutosave, type SaveProject, type SaveState } from "./autosave";
import { type History, mapHistory, NO_HISTORY, remember, travel, type UndoStep } from "./history";
import { withActiveEdits } from "./project-changes";
import {
  keepingBrokenTools,
  placeOf,
  type ShownAnalysis,
  withCurrentEdits,
} from "./shown-analysis";

const ANALYSIS_DEBOUNCE_MS = 150;
const ANALYZED = [
  "sources",
  "variants",
  "activeVariantId",
  "toolSettings",
  "lintOff",
  "model",
] as const;

export const TABS = ["describe", "source", "wire", "run"] as const;
export type Tab = (typeof TABS)[number];
/** Which panel shows, on a screen with room for one. */
export type Pane = "tools" | "tool" | "conversation";

export type View = { selectedToolId?: string; tab: Tab };

export type ProjectState = View & {
  projectId: string;
  project: Project;
  analysis: ShownAnalysis;
  analyzing: boolean;
  analysisError?: string;
  saveState: SaveState;
  history: History;
  /** Whether the user runs cases on our loop, although their own agent is there. */
  skipsAgent?: boolean;
  pane: Pane;
  /** The place that the editor was last asked to show. Each request is a new object. */
  revealed?: Place;
  /** Asks the last question again. The run panel sets it, once there is one. */
  tryAgain?: () => void;
  /** The edits that the workbench last asked a question with. */
  triedEdits?: Edit[];
  /** The name of the file or folder on disk that the project follows. */
  followedName?: string;
  /** What was typed into forms that are closed just now. */
  kept: Map<string, unknown>;

  /** The change is saved automatically, and can be undone. */
  update: (change: (project: Project) => Project, step?: UndoStep) => void;
  addEdits: (edits: Edit[], step?: UndoStep) => void;
  undo: () => void;
  redo: () => void;
  /** Resolves with whether the server has the project as it stands. */
  saveNow: () => Promise<boolean>;
  resolveConflict: (keep: "mine" | "theirs") => void;
  /** The revision that the next save is based on. */
  revision: () => number;
  /** Shows a later revision, unless there is something unsaved here. */
  takeNewer: (stored: StoredProject) => void;
  selectTool: (id: string, tab?: Tab) => void;
  /** Opens the source at a place. */
  reveal: (place: Place) => void;
  setTab: (tab: Tab) => void;
  setPane: (pane: Pane) => void;
  setTryAgain: (tryAgain: (() => void) | undefined) => void;
};

export type OpenProject = {
  store: StoreApi<ProjectState>;
  autosave: Autosave;
  /** Shows a project without saving it. */
  show: (project: Project) => void;
};

type Options = {
  stored: StoredProject;
  analysis: Analysis;
  view?: View;
  save: SaveProject;
  analyze: (project: Project, signal: AbortSignal) => Promise<Result<Analysis>>;
};

export function createProjectStore({
  stored,
  analysis,
  view,
  save,
  analyze,
}: Options): OpenProject {
  /** The project as the server last had it. */
  let saved = stored.project;
  const saveAndRemember: SaveProject = async (revision, project) => {
    const result = await save(revision, project);
    if (result.ok && result.value.saved) saved = project;
    return result;
  };
  const autosave = createAutosave(stored, saveAndRemember, (saveState) => {
    if (saveState.status === "conflict" && takeCaptured(saveState.theirs)) return;
    set({ saveState });
    // The server is answering again.
    if (saveState.status === "saved" && get().analysisError) analyzeSoon();
  });
  const store = createStore<ProjectState>(() => ({
    projectId: stored.id,
    project: stored.project,
    analysis: withCurrentEdits({ ...analysis, held: [] }, stored.project),
    analyzing: false,
    saveState: { status: "saved" },
    history: NO_HISTORY,
    kept: new Map(),
    selectedToolId: view?.selectedToolId ?? analysis.edited[0]?.id,
    tab: view?.tab ?? "describe",
    pane: view?.selectedToolId || analysis.edited.length === 0 ? "tool" : "conversation",

    update,
    addEdits: (added, step = { label: "the edit" }) =>
      update((project) => withActiveEdits(project, (edits) => added.reduce(withEdit, edits)), step),
    undo: () => go("undo"),
    redo: () => go("redo"),
    saveNow: autosave.flush,
    resolveConflict,
    revision: autosave.revision,
    takeNewer(newer) {
      if (autosave.unsaved() || newer.revision <= autosave.revision()) return;
      if (!takeCaptured(newer)) showTheirs(newer);
    },
    selectTool: (id, tab = get().tab) =>
      set({ selectedToolId: id, tab, pane: "tool", revealed: placeOf(get().analysis, id) }),
    reveal: (place) => set({ revealed: { ...place }, tab: "source", pane: "tool" }),
    setTab: (tab) => set(tab === get().tab ? {} : { tab, revealed: undefined }),
    setPane: (pane) => set({ pane }),
    setTryAgain: (tryAgain) => set({ tryAgain }),
  }));
  const { getState: get, setState: set } = store;
  let latestAnalysis: AbortController | undefined;
  /** Remembered, since a tool may be missing for a few keystrokes before it has its new name. */
  let goneTools: ToolSpec[] = [];

  function analyzeSoon(): void {
    latestAnalysis?.abort();
    latestAnalysis = new AbortController();
    const { signal } = latestAnalysis;
    setTimeout(async () => {
      if (signal.aborted) return;
      const result = await analyze(get().project, signal);
      if (signal.aborted) return;
      if (!result.ok) return set({ analyzing: false, analysisError: result.error });
      const previous = get().analysis;
      const next = withCurrentEdits(keepingBrokenTools(previous, result.value), get().project);
      set({ analysis: next, analyzing: false, analysisError: undefined });
      followRenames(previous.tools, next.tools);
    }, ANALYSIS_DEBOUNCE_MS);
  }

  /** This adds no undo step: undoing the typing restores the old name with its edits and settings. */
  function followRenames(before: ToolSpec[], after: ToolSpec[]): void {
    goneTools = toolsNotIn([...toolsNotIn(goneTools, before), ...before], after);
    const renames = renamesBetween(goneTools, toolsNotIn(after, before));
    const { project, selectedToolId } = get();
    const selected = renames.find(({ toolId }) => toolId === selectedToolId);
    if (selected) set({ selectedToolId: selected.name });
    const followed = withSourceRenames(project, renames);
    if (followed === project) return;
    show(followed);
    autosave.changed(followed);
  }

  function show(project: Project): void {
    const { project: before, analysis: shown, analysisError } = get();
    if (!analysisError && ANALYZED.every((field) => before[field] === project[field])) {
      set({ project });
      return;
    }
    set({ project, analysis: withCurrentEdits(shown, project), analyzing: true });
    analyzeSoon();
  }

  function update(
    change: (project: Project) => Project,
    step: UndoStep = { label: "the change of settings", typing: true },
  ): void {
    const { project: before, history } = get();
    const project = change(before);
    if (project === before) return;
    show(project);
    set({ history: remember(history, before, step, Date.now()) });
    autosave.changed(project);
  }

  function go(direction: keyof History): void {
    const arrived = travel(get().history, get().project, direction);
    if (!arrived) return;
    show(arrived.project);
    set({ history: arrived.history });
    autosave.changed(arrived.project);
  }

  function resolveConflict(keep: "mine" | "theirs"): void {
    const { saveState, project } = get();
    if (saveState.status !== "conflict") return;
    if (keep === "theirs") {
      showTheirs(saveState.theirs);
      return;
    }
    rebase(saveState.theirs);
    autosave.changed(project);
  }

  function rebase(theirs: StoredProject): void {
    saved = theirs.project;
    autosave.rebase(theirs);
  }

  /**
   * Takes a version in which only the recorder has changed something. That is no conflict with the
   * user's changes, and nothing to undo. Returns false for any other version.
   */
  function takeCaptured(theirs: StoredProject): boolean {
    const source = capturedSourceOf(theirs.project);
    if (!source) return false;
    const updated = (project: Project): Project =>
      withCapturedSource(project, source, theirs.project.model);
    if (canonicalJson(updated(saved)) !== canonicalJson(theirs.project)) return false;
    const project = updated(get().project);
    const wasUnsaved = autosave.unsaved() !== undefined;
    rebase(theirs);
    show(project);
    set({ history: mapHistory(get().history, updated) });
    if (wasUnsaved) autosave.changed(project);
    return true;
  }

  function showTheirs(theirs: StoredProject): void {
    const { project, history } = get();
    rebase(theirs);
    show(theirs.project);
    set({
      history: remember(history, project, { label: "loading the other version" }, Date.now()),
    });
  }

  return { store, autosave, show };
}
