import { groupBy } from "@/lib/utils/collections";
import { code, listed } from "@/lib/utils/phrases";
import type { RuleReport } from "./rule";
import type { LintTool } from "./toolset";

/** One place where a cause shows. `path` is a parameter's, and empty for the tool as a whole. */
export type Occurrence = { tool: LintTool; path: string; cause: string };

const MAX_TOOLS = 4;
const MAX_PATHS = 3;

/** Such as "`tide` (`port`, `day`), `wind` and 12 more". */
function placesText(byTool: Map<LintTool, Occurrence[]>): string {
  const places = [...byTool].map(([{ name }, own]) => {
    const paths = [...new Set(own.map(({ path }) => path))].filter(Boolean).map(code);
    return paths.length > 0 ? `${code(name)} (${listed(paths, "and", MAX_PATHS)})` : code(name);
  });
  return listed(places, "and", MAX_TOOLS);
}

/** One report for each cause, however many tools and parameters share it. */
export function reportByCause<Found extends Occurrence>(
  occurrences: Found[],
  describe: (first: Found, places: string, all: Found[]) => Omit<RuleReport, "tools">,
): RuleReport[] {
  return [...groupBy(occurrences, ({ cause }) => cause).values()].flatMap((all) => {
    const byTool = groupBy(all, ({ tool }) => tool);
    return all[0]
      ? { ...describe(all[0], placesText(byTool), all), tools: [...byTool.keys()] }
      : [];
  });
}
