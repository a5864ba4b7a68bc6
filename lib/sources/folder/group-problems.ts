import type { Compiled } from "@/lib/domain/analysis";
import { describeProblem } from "@/lib/domain/problems";
import type { Problem, Source, ToolGroup } from "@/lib/domain/source";

function originOf({ from, isAgent }: ToolGroup["unread"][number]): string {
  if (isAgent) return "The framework makes a tool that hands over to this agent";
  return from ? `It comes from the package "${from}"` : "It is made when the application runs";
}

/** Says which tools an agent offers that could not be read from its files. */
export function problemsOfGroup({ id, group }: Source): Problem[] {
  return (group?.unread ?? []).map((tool) => ({
    severity: "warning",
    message: `${originOf(tool)}, so it was not read. \`whetstone watch\` shows it as the agent sends it.`,
    tool: tool.name,
    isOurLimit: true,
    place: { sourceId: id, file: tool.file, line: tool.line },
  }));
}

/** Whether a source has a tool, even one that did not load, or may have one that we failed to see. */
export function hasFoundTools({ tools, problems }: Pick<Compiled, "tools" | "problems">): boolean {
  return tools.length > 0 || problems.some(({ tool }) => tool);
}

/** What to say of a server or agent in which no tool was found. Undefined if nothing seems to be missed. */
export function noteOnEmptyGroup(
  { group }: Source,
  { problems }: Pick<Compiled, "problems">,
): string | undefined {
  if (!group) return undefined;
  const stop = problems.find(({ severity }) => severity === "error");
  if (stop) return `The tools of "${group.name}" were not read. ${describeProblem(stop)}`;
  if (group.kind === "other") return undefined;
  const advice =
    group.kind === "server"
      ? "Name its command in an mcpServers file to ask it for them."
      : "`whetstone watch` shows them as the agent sends them.";
  return `"${group.name}" in ${group.entries[0]} gets its tools only when it runs. ${advice}`;
}

/** Agents and servers before loose tools, and larger ones first. */
export function mainFirst<Group extends Pick<Compiled, "tools">>(
  groups: Group[],
  sourceOf: (group: Group) => Source,
): Group[] {
  const isLoose = (one: Group): number => Number(sourceOf(one).group?.kind === "other");
  return groups.toSorted((a, b) => isLoose(a) - isLoose(b) || b.tools.length - a.tools.length);
}
