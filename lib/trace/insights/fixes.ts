import type { Fix } from "@/lib/domain/insights";
import type { ToolSpec } from "@/lib/domain/tool";
import { nearestNames } from "@/lib/similarity/nearest-names";
import { code } from "@/lib/utils/phrases";

export const isInventedTool = ({ filter }: Fix): boolean => filter?.outcome === "unknown-tool";

/** For a name that no tool has, points to the tool of the project that the model probably meant. */
export function withMeantTool(fix: Fix, tools: ToolSpec[]): Fix {
  if (!isInventedTool(fix)) return fix;
  const called = fix.filter?.tool ?? "";
  const [nearest] = nearestNames(
    called,
    tools.map(({ name }) => name),
  );
  const renamed = tools.find(({ id }) => id === called);
  const meant = renamed ?? tools.find(({ name }) => name === nearest);
  if (!meant || meant.name === called) return fix;
  return {
    ...fix,
    advice: renamed
      ? `It is now called ${code(meant.name)}. Look for the old name in descriptions and the system prompt.`
      : `The nearest name is ${code(meant.name)}. If the model means that one, rename it or say so in its description.`,
    place: { toolId: meant.id, tab: "describe" },
  };
}
