import type { Project } from "@/lib/domain/project";

const KEPT_STEPS = 200;
const TYPING_PAUSE_MS = 1_500;

/** `label` completes "Undo …". Consecutive `typing` changes with the same label are a single step. */
export type UndoStep = { label: string; typing?: boolean };
type Entry = UndoStep & { project: Project; at: number };
export type History = { undo: Entry[]; redo: Entry[] };

export const NO_HISTORY: History = { undo: [], redo: [] };

export function remember(history: History, before: Project, step: UndoStep, at: number): History {
  const last = history.undo.at(-1);
  const goesOn = step.typing && last?.label === step.label && at - last.at < TYPING_PAUSE_MS;
  const undo = goesOn
    ? history.undo.with(-1, { ...last, at })
    : [...history.undo, { ...step, project: before, at }].slice(-KEPT_STEPS);
  return { undo, redo: [] };
}

/** Makes the same change in every version that undo and redo lead to. */
export function mapHistory(history: History, change: (project: Project) => Project): History {
  const changed = (entry: Entry): Entry => ({ ...entry, project: change(entry.project) });
  return { undo: history.undo.map(changed), redo: history.redo.map(changed) };
}

export function travel(
  history: History,
  current: Project,
  direction: keyof History,
): { history: History; project: Project } | undefined {
  const entry = history[direction].at(-1);
  if (!entry) return undefined;
  const other = direction === "undo" ? "redo" : "undo";
  return {
    project: entry.project,
    history: {
      ...history,
      [direction]: history[direction].slice(0, -1),
      [other]: [...history[other], { label: entry.label, project: current, at: 0 }],
    },
  };
}
