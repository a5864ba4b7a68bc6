import type { Captured, CapturedChange } from "@/lib/domain/captured";
import {
  CAPTURED_SOURCE_ID,
  capturedSourceOf,
  withCapturedSource,
} from "@/lib/domain/captured-source";
import { LIMITS } from "@/lib/domain/limits";
import type { Project } from "@/lib/domain/project";
import type { RunSetup } from "@/lib/domain/run";
import { ToolDefinition, type ToolSpec } from "@/lib/domain/tool";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { wordsOf } from "@/lib/similarity/words";
import { compileSources } from "@/lib/sources/compile";
import { toolsSource } from "@/lib/trace/tools-source";
import { shortHash } from "@/lib/trace/transcripts/reply-index";
import { messageOf } from "@/lib/utils/errors";
import { canonicalJson, stringifyJson } from "@/lib/utils/json";
import type { Projects } from "../projects/projects";
import { withoutImportedTools } from "../transcripts/imported-tools";

const MAX_CHANGES = 100;
const MAX_AGENTS = 100;
/** A system prompt may differ in every request, so changes are gathered and saved together. */
const SAVE_INTERVAL_MS = 250;

type Agent = Captured["agents"][number];

/** The tools that a session has sent so far, and the places in `agents` of those that sent them. */
type Seen = { tools: Map<string, ToolSpec>; agents: Set<number> };

/** `isDuringTurn` is whether a turn was waiting for its tools' results when the request came. */
type SeenSetup = { setup: RunSetup; isDuringTurn: boolean };

export type ToolCapture = {
  add: (setup: RunSetup, isDuringTurn?: boolean) => void;
  /** Resolves once all that was added is saved. */
  flush: () => Promise<void>;
};

/** The place of the known agent with the same system prompt, or else with mostly the same tools. */
function findAgent(agents: Agent[], { systemHash, tools }: Agent, seen: Seen): number {
  const names = new Set(tools);
  const scores = agents.map((known, place) => {
    if (known.tools.length === 0) return 1;
    const shared = known.tools.filter((name) => names.has(name)).length;
    const likeness = shared / Math.max(known.tools.length, names.size);
    // Agents with no system prompt have only their tools to go by.
    const isSamePrompt = known.systemHash === systemHash && (systemHash !== "" || shared > 0);
    // Within one session, another prompt with other tools is a sub-agent and not a new version.
    if (seen.agents.has(place) && !isSamePrompt && likeness < 1) return 0;
    return likeness + Number(isSamePrompt);
  });
  const best = Math.max(...scores);
  return best > 0.5 ? scores.indexOf(best) : -1;
}

function shareMostWords(first: string, second: string): boolean {
  const [a, b] = [new Set(wordsOf(first)), new Set(wordsOf(second))];
  return [...a].filter((word) => b.has(word)).length >= Math.max(a.size, b.size) * 0.75;
}

/**
 * An agent's first request in a session replaces its list of tools, so that deleted ones go.
 * Later requests only add to it, since an agent may offer different tools at each step.
 */
function addSetup(captured: Captured, { setup, isDuringTurn }: SeenSetup, seen: Seen): void {
  const { system, tools } = setup;
  const { agents } = captured;
  if (tools.length === 0 && agents.some((agent) => agent.tools.length > 0)) return;
  const sent = { systemHash: system && shortHash(system), tools: tools.map(({ name }) => name) };
  const found = findAgent(agents, sent, seen);
  const place = found < 0 ? Math.min(agents.length, MAX_AGENTS) : found;
  const earlier = seen.agents.has(place) ? agents[place] : undefined;
  const names = [...new Set([...(earlier?.tools ?? []), ...sent.tools])];
  // A sub-agent may have all the main agent's tools. It has another prompt, and runs inside a call.
  const isSubAgent =
    earlier && place === 0 && isDuringTurn && !shareMostWords(system, captured.system);
  agents[place] = { ...(isSubAgent ? earlier : sent), tools: names };
  if (place === 0 && !isSubAgent) captured.system = system;
  seen.agents.add(place);
  for (const tool of tools) seen.tools.set(tool.name, tool);
}

function changesBetween(before: ToolSpec[], after: ToolSpec[], at: number): CapturedChange[] {
  const textsOf = (tools: ToolSpec[]): Map<string, string> =>
    new Map(tools.map((tool) => [tool.name, stringifyJson(ToolDefinition.parse(tool), 2)]));
  const [old, now] = [textsOf(before), textsOf(after)];
  return [...new Set([...now.keys(), ...old.keys()])]
    .map((tool) => ({ at, tool, before: old.get(tool), after: now.get(tool) }))
    .filter((change) => change.before !== change.after);
}

async function withSetups(
  project: Project,
  setups: SeenSetup[],
  { seen, sandbox }: { seen: Seen; sandbox: Sandbox },
): Promise<Project> {
  const source = capturedSourceOf(project);
  const old = source?.captured ?? { system: "", agents: [], changes: [] };
  const captured = { ...old, agents: [...old.agents] };
  for (const each of setups) addSetup(captured, each, seen);

  const before = (await compileSources(source ? [source] : [], sandbox)).tools;
  const definitions = new Map([...before.map((tool) => [tool.name, tool] as const), ...seen.tools]);
  const names = new Set(captured.agents.flatMap(({ tools }) => tools));
  const { sources, replaced } = await withoutImportedTools(
    project.sources,
    new Set(seen.tools.keys()),
    sandbox,
  );
  const others = sources.filter((each) => each !== source);
  // A tool that the project has from the user's own file is edited and patched there.
  for (const { name } of (await compileSources(others, sandbox)).tools) names.delete(name);
  const after = [...names].flatMap((name) => definitions.get(name) ?? []).slice(0, LIMITS.tools);

  const at = Date.now();
  const changes = changesBetween([...replaced, ...before], after, at);
  const [latest, ...older] = old.changes;
  if (source && captured.system !== old.system) {
    // Changes of the system prompt in a row count as one, so they cannot crowd out the others.
    const isRepeat = latest !== undefined && latest.tool === undefined;
    if (isRepeat) captured.changes = older;
    changes.push({ at, before: isRepeat ? latest.before : old.system, after: captured.system });
  }
  captured.changes = [...changes, ...captured.changes].slice(0, MAX_CHANGES);
  const { model } = setups.find(({ setup }) => setup.system === captured.system)?.setup ?? project;
  return withCapturedSource(
    { ...project, sources },
    { ...toolsSource(CAPTURED_SOURCE_ID, after), captured },
    model,
  );
}

/** Keeps a project's captured source up to date with the tools that one session's agents send. */
export function createToolCapture(
  projectId: string,
  { projects, sandbox }: { projects: Pick<Projects, "get" | "save">; sandbox: Sandbox },
): ToolCapture {
  const added = new WeakSet<RunSetup>();
  const pending: SeenSetup[] = [];
  let seen: Seen = { tools: new Map(), agents: new Set() };
  let saving = Promise.resolve();
  let timer: NodeJS.Timeout | undefined;
  let lastSaveAt = 0;

  async function save(setups: SeenSetup[]): Promise<void> {
    let stored = await projects.get(projectId);
    while (stored) {
      const next = { tools: new Map(seen.tools), agents: new Set(seen.agents) };
      const project = await withSetups(stored.project, setups, { seen: next, sandbox });
      const isSame = canonicalJson(project) === canonicalJson(stored.project);
      const outcome = isSame ? undefined : await projects.save(projectId, stored.revision, project);
      stored = outcome?.saved === false ? outcome.current : undefined;
      if (!stored) seen = next;
    }
  }

  function flush(): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    lastSaveAt = Date.now();
    saving = saving
      .then(() => (pending.length > 0 ? save(pending.splice(0)) : undefined))
      .catch((error) => console.error(`The agent's tools were not saved: ${messageOf(error)}`));
    return saving;
  }

  return {
    flush,
    add(setup, isDuringTurn = false) {
      if (added.has(setup)) return;
      added.add(setup);
      pending.push({ setup, isDuringTurn });
      timer ??= setTimeout(flush, Math.max(0, lastSaveAt + SAVE_INTERVAL_MS - Date.now()));
    },
  };
}
