import type { Compiled } from "@/lib/domain/analysis";
import type { Problem, Source } from "@/lib/domain/source";

/** Says which tools an agent offers that could not be read from its files. */
export function problemsOfGroup({ id, group }: Source): Problem[] {
  return (group?.unread ?? []).map(({ name, file, line, from }) => ({
    severity: "warning",
    message: `${from ? `It comes from the package "${from}"` : "It is made when the application runs"}, so it was not read. \`whetstone watch\` shows it as the agent sends it.`,
    tool: name,
    isOurLimit: true,
    place: { sourceId: id, file, line },
  }));
}

/** Whether a source has a tool, even one that did not load, or may have one that we failed to see. */
export function hasFoundTools({ tools, problems }: Pick<Compiled, "tools" | "problems">): boolean {
  return tools.length > 0 || problems.some(({ tool }) => tool);
}
