import { setTimeout as sleep } from "node:timers/promises";
import type { Edit } from "@/lib/domain/edit";
import { activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import { editsOverAgent } from "@/lib/schema/apply-variant";
import type { LiveSwitches } from "@/lib/store/live-switches";
import { stringifyJson } from "@/lib/utils/json";
import type { Projects } from "../projects/projects";
import type { Middlewares } from "../recorder/middleware";
import { createEditor, type Editor } from "./editor";
import { createFaultInjector } from "./faults";

/** While live edits are off, the database is asked at most this often whether another server has switched them on. */
const RECHECK_MS = 500;
/** The agent waits no longer for the database. Its request then carries what the last one did. */
const MAX_WAIT_MS = 500;

export type Layers = { editor?: Editor; injector?: Middlewares };

/** Undefined if there is nothing to lay over the requests. Faults know tools by the agent's own names. */
function combineMiddlewares({ editor, injector }: Layers): Middlewares | undefined {
  if (!editor) return injector;
  return { ...injector, agentSide: [...(injector?.agentSide ?? []), editor.middleware] };
}

/** What `whetstone watch` was given. Each part applies in place of the project's, whatever the switch says. */
export type CommandOverlay = Layers & {
  /** The flags as they were typed, to show in the browser. */
  flags: string;
};

export type LiveEdits = LiveSwitches & {
  /** By project id. */
  fromCommand: Map<string, CommandOverlay>;
  middlewaresOf: (projectId: string) => () => Promise<Middlewares | undefined>;
};

/** What the project lays over its agent's requests, as of one revision. */
type ProjectOverlay = Layers & {
  revision: number;
  edits: Edit[];
  editsKey: string;
  faultsKey: string;
};

/** The editor and the injector remember earlier requests, so each is kept until its own settings change. */
function overlayOf(project: Project, revision: number, earlier?: ProjectOverlay): ProjectOverlay {
  const { name: variant, edits: own } = activeVariant(project);
  const { faults, seed } = project;
  const edits = editsOverAgent(project, own, earlier?.edits);
  const editsKey = stringifyJson([variant, edits]);
  const faultsKey = stringifyJson([faults, seed]);
  const overlay = { ...earlier, revision, edits, editsKey, faultsKey };
  if (editsKey !== earlier?.editsKey) {
    overlay.editor = edits.length > 0 ? createEditor({ variant, edits }) : undefined;
  }
  if (faultsKey !== earlier?.faultsKey) {
    overlay.injector = faults.length > 0 ? createFaultInjector(faults, seed) : undefined;
  }
  return overlay;
}

/** Lays a project's active variant, system prompt and faults over its agent's requests, while that is switched on. */
export function createLiveEdits(
  switches: LiveSwitches,
  projects: Pick<Projects, "get" | "revisionOf">,
): LiveEdits {
  const fromCommand = new Map<string, CommandOverlay>();
  /** Only of the projects that are switched on. */
  const overlays = new Map<string, ProjectOverlay>();
  const lastChecks = new Map<string, { at: number; done: Promise<unknown> }>();

  async function load(id: string): Promise<void> {
    if (!(await switches.isOn(id))) return void overlays.delete(id);
    const revision = await projects.revisionOf(id);
    if (revision === overlays.get(id)?.revision) return;
    const stored = await projects.get(id);
    if (stored) overlays.set(id, overlayOf(stored.project, stored.revision, overlays.get(id)));
  }

  function refresh(id: string): Promise<unknown> {
    const last = lastChecks.get(id);
    if (last && !overlays.has(id) && Date.now() < last.at + RECHECK_MS) return last.done;
    const timeout = sleep(MAX_WAIT_MS, undefined, { ref: false });
    const done = Promise.race([load(id), timeout]).catch(() => {});
    lastChecks.set(id, { at: Date.now(), done });
    return done;
  }

  return {
    fromCommand,
    isOn: switches.isOn,
    async set(id, isOn) {
      await switches.set(id, isOn);
      lastChecks.delete(id);
      await load(id);
    },
    middlewaresOf: (id) => async () => {
      await refresh(id);
      const [given, own] = [fromCommand.get(id), overlays.get(id)];
      return combineMiddlewares({
        editor: given?.editor ?? own?.editor,
        injector: given?.injector ?? own?.injector,
      });
    },
  };
}
