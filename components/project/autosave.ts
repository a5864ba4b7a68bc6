import type { Project, SaveOutcome, StoredProject } from "@/lib/domain/project";
import { canonicalJson } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";

const DEBOUNCE_MS = 400;
const RETRY_MS = 3_000;

export type SaveState =
  | { status: "saved" | "saving" }
  | { status: "failed"; error: string }
  | { status: "conflict"; theirs: StoredProject };

export type SaveProject = (revision: number, project: Project) => Promise<Result<SaveOutcome>>;

/** What the server has not confirmed. `unanswered` are saves that got no reply, and which it may have stored. */
export type Unsaved = { revision: number; project: Project; unanswered: Project[] };

export type Autosave = {
  changed: (project: Project) => void;
  /** Resolves with whether the server now has everything. */
  flush: () => Promise<boolean>;
  unsaved: () => Unsaved | undefined;
  /** Continues saving what an earlier page left unsaved. */
  resume: (unsaved: Unsaved) => void;
  /** Bases later saves on this revision, which resolves a conflict. */
  rebase: (stored: StoredProject) => void;
  revision: () => number;
};

function isSame(a: Project, b: Project): boolean {
  return canonicalJson(a) === canonicalJson(b);
}

/** Saves one version at a time, each on the revision before it. */
export function createAutosave(
  stored: StoredProject,
  save: SaveProject,
  report: (state: SaveState) => void,
): Autosave {
  let { revision } = stored;
  let pending: Project | undefined;
  let unanswered: Project[] = [];
  let status: SaveState["status"] = "saved";
  let timer: ReturnType<typeof setTimeout> | undefined;
  let saving: Promise<boolean> | undefined;

  function enter(state: SaveState): void {
    status = state.status;
    report(state);
  }

  function flushIn(ms: number): void {
    clearTimeout(timer);
    timer = setTimeout(flush, ms);
  }

  async function savePending(): Promise<boolean> {
    while (pending) {
      const project = pending;
      if (!unanswered.includes(project)) unanswered.push(project);
      const result = await save(revision, project);
      if (!result.ok) {
        enter({ status: "failed", error: result.error });
        flushIn(RETRY_MS);
        return false;
      }
      if (!result.value.saved) {
        const theirs = result.value.current;
        if (!unanswered.some((ours) => isSame(ours, theirs.project))) {
          enter({ status: "conflict", theirs });
          return false;
        }
        revision = theirs.revision;
      } else {
        revision = result.value.revision;
        if (pending === project) pending = undefined;
      }
      unanswered = [];
    }
    enter({ status: "saved" });
    return true;
  }

  async function flush(): Promise<boolean> {
    clearTimeout(timer);
    if (status === "conflict") return false;
    saving ??= savePending().finally(() => {
      saving = undefined;
    });
    return saving;
  }

  function changed(project: Project): void {
    pending = project;
    if (status === "saved") enter({ status: "saving" });
    flushIn(DEBOUNCE_MS);
  }

  return {
    changed,
    flush,
    revision: () => revision,
    unsaved: () => pending && { revision, project: pending, unanswered },
    resume(unsaved) {
      ({ revision, unanswered } = unsaved);
      changed(unsaved.project);
    },
    rebase(base) {
      revision = base.revision;
      pending = undefined;
      unanswered = [];
      enter({ status: "saved" });
    },
  };
}
