import { join, relative, sep } from "node:path";
import type { ToolGroup } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import type { DiskSource } from "@/lib/server/projects/follow-file";
import { InputError } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import { oneLine, plain } from "../output/terminal";

export type GroupFlags = { group?: string };
type Loaded = { disk: DiskSource; tools: ToolSpec[] };

const groupOf = ({ source }: DiskSource): ToolGroup | undefined => source.group;
const flagFor = (name = ""): string =>
  `--group ${/^[\w@./-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`}`;

/** A path of a source as a link in the terminal needs it: from the current folder, unless it lies far outside. */
function pathFromHere({ root }: DiskSource, path: string): string {
  const near = relative(".", join(root, path));
  return near.startsWith(`..${sep}..`) ? join(root, path) : near;
}

const entryOf = ({ disk }: Loaded): string => pathFromHere(disk, groupOf(disk)?.entries[0] ?? "");

/** Those that `--group` names: by the whole name, or else by a part that only one has. */
export function namedGroups(all: DiskSource[], path: string, { group }: GroupFlags): DiskSource[] {
  const groups = all.filter(groupOf);
  if (group === undefined || groups.length === 0) return all;
  const nameOf = (disk: DiskSource): string => groupOf(disk)?.name ?? "";
  const exact = groups.filter((disk) => nameOf(disk) === group);
  const alike = groups.filter((disk) => nameOf(disk).toLowerCase().includes(group.toLowerCase()));
  if (exact.length === 1 || alike.length === 1) return exact.length === 1 ? exact : alike;
  const lines = groups.map((disk) => `  ${oneLine(flagFor(nameOf(disk)))}`);
  throw new InputError([`${path} has no group "${group}". It has:`, ...lines].join("\n"));
}

/** A line for each group, which starts with the flag that picks it. */
export function listGroups(groups: Loaded[]): string[] {
  const flags = groups.map(({ disk }) => oneLine(flagFor(groupOf(disk)?.name)));
  const width = Math.max(...flags.map(({ length }) => length));
  return groups.map(
    (group, at) =>
      `  ${flags[at]?.padEnd(width)}  ${plural(group.tools.length, "tool")}, ${oneLine(entryOf(group))}`,
  );
}

/** For a command that runs one agent: the only agent or server that has tools. */
export function onlyGroup<Group extends Loaded>(groups: Group[], path: string): Group {
  const working = groups.filter(({ tools }) => tools.length > 0);
  const offered = working.filter(({ disk }) => groupOf(disk)?.kind !== "other");
  const [chosen, second] = [offered, working, groups].find(({ length }) => length > 0) ?? [];
  if (!chosen || second) {
    const heading = `${path} has ${plural(groups.length, "group")} of tools. Pick one:`;
    throw new InputError([heading, ...listGroups(groups)].join("\n"));
  }
  const others = groups.filter((group) => group !== chosen);
  if (others.length > 0) {
    const heading = `note: This uses the tools of "${groupOf(chosen.disk)?.name}". For the others:`;
    console.error(plain([heading, ...listGroups(others)].join("\n")));
  }
  return chosen;
}

type GroupSummary = Partial<Pick<ToolGroup, "name" | "kind" | "system" | "isSystemPartial">> & {
  file: string;
  tools: string[];
};

/** A group as `--json` gives it. */
export function summaryOf(loaded: Loaded): GroupSummary {
  const { name, kind, system, isSystemPartial } = groupOf(loaded.disk) ?? {};
  const tools = loaded.tools.map((tool) => tool.name);
  return { name, kind, file: entryOf(loaded), tools, system, isSystemPartial };
}
