import type { Compiled } from "@/lib/domain/analysis";
import { describeProblem } from "@/lib/domain/problems";
import type { Project } from "@/lib/domain/project";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import type { DiskSource } from "@/lib/server/projects/follow-file";
import type { OnDisk } from "@/lib/server/tools/disk-folder";
import { compileSources } from "@/lib/sources/compile";
import { hasFoundTools, noteOnEmptyGroup } from "@/lib/sources/folder/group-problems";
import { uniqueBy } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";
import { mapInTurns } from "@/lib/utils/event-loop";
import { stringifyJson } from "@/lib/utils/json";
import type { NetworkFlags } from "../flags/run-flags";
import { showSearchProgress } from "../output/search-progress";
import { printProblems } from "../output/terminal";
import { type GroupFlags, namedGroups, onlyGroup } from "./choose-group";
import { type Connected, connectTools } from "./connect-tools";
import { loadNatively } from "./load-natively";
import { NoWorkingTool } from "./no-working-tool";
import { readSources, warnOnce } from "./read-tools";

export type LoadedTools = Compiled & Connected & Partial<Pick<Project, "toolSettings">>;
/** The tools of a file, or of one group in a folder, and the files that they were read from. */
export type LoadedGroup = LoadedTools & { disk: DiskSource };
export type LoadFlags = NetworkFlags & GroupFlags;

async function loadSource(
  read: DiskSource,
  sandbox: Sandbox,
  flags: LoadFlags,
  isOnDisk: boolean,
): Promise<LoadedGroup> {
  const disk = isOnDisk ? await loadNatively(read, sandbox) : read;
  const connected = await connectTools(disk.source, flags, disk.root);
  const compiled = await compileSources(connected.sources, sandbox);
  return {
    ...connected,
    ...compiled,
    problems: [...connected.problems, ...compiled.problems],
    disk,
  };
}

/**
 * Reads and compiles TOOLS: a file, or each group in a folder. Pass a sandbox and the flags if the tools
 * will then run. It refuses if no tool was even found. The MCP servers that it starts end with this process.
 */
export async function loadGroups(
  path: string,
  sandbox: Sandbox = createSandbox(),
  flags: LoadFlags = {},
  tree?: OnDisk,
): Promise<LoadedGroup[]> {
  const sources = namedGroups(await readSources(path, tree), path, flags);
  const progress = showSearchProgress();
  const show = progress.stage("Loading groups of tools");
  const all = await mapInTurns(sources, (disk) => {
    show(sources.indexOf(disk) + 1, sources.length);
    return loadSource(disk, sandbox, flags, !tree);
  }).finally(progress.clear);
  const groups = all.filter(hasFoundTools);
  const empty = all.filter((group) => !groups.includes(group));
  const notes = empty.flatMap((group) => noteOnEmptyGroup(group.disk.source, group) ?? []);
  if (groups.length > 0) {
    warnOnce(notes);
    return groups;
  }
  const problems =
    notes.length > 0 ? notes : all.flatMap((group) => group.problems.map(describeProblem));
  throw new InputError([...new Set(problems)].join("\n") || `${path} has no tools.`);
}

/** As `loadGroups`, for a command that takes the tools of one agent. */
export async function loadTools(
  path: string,
  sandbox?: Sandbox,
  flags?: LoadFlags,
  tree?: OnDisk,
): Promise<LoadedGroup> {
  return onlyGroup(await loadGroups(path, sandbox, flags, tree), path);
}

/** For a command that needs tools to run: it prints what is wrong with them, and stops if none is left. */
export async function loadWorkingTools(
  path: string,
  sandbox: Sandbox,
  flags: LoadFlags,
): ReturnType<typeof loadTools> {
  const loaded = await loadTools(path, sandbox, flags);
  printProblems(loaded.problems);
  if (loaded.tools.length === 0) throw new NoWorkingTool(`No tool in ${path} loaded.`);
  return loaded;
}

/** For a command whose TOOLS may be left out. */
export async function loadToolsOrNone(
  path: string | undefined,
  sandbox: Sandbox,
  flags: LoadFlags,
): Promise<LoadedTools> {
  if (path !== undefined) return loadWorkingTools(path, sandbox, flags);
  const empty = {
    kind: "files" as const,
    id: "tools",
    files: [{ path: "tools.json", text: "[]" }],
  };
  return { ...(await connectTools(empty, flags)), tools: [], zodVersions: {} };
}

/** The tools of several groups as one list. A tool that groups share is in it once. */
export function toolsOfAll(groups: LoadedGroup[]): Pick<Compiled, "tools" | "problems"> {
  const [first, second] = groups;
  if (first && !second) return first;
  const tools = uniqueBy(
    groups.flatMap((group) => group.tools),
    ({ name, description, inputSchema }) => stringifyJson([name, description, inputSchema]),
  );
  return {
    tools: tools.map((tool, at) => ({ ...tool, id: `${tool.id}@${at}` })),
    problems: uniqueBy(
      groups.flatMap((group) => group.problems),
      describeProblem,
    ),
  };
}
