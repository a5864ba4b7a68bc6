import type { ToolSpec } from "@/lib/domain/tool";
import { nearestNames } from "@/lib/similarity/nearest-names";
import { stringifyJson } from "@/lib/utils/json";
import type { CallFailure } from "../ending";
import type { TurnState } from "../turn";

/** A namespace that chat templates put before a name, or a channel marker that leaks after it. */
const DECORATION = /^(?:functions?|tools?|default_api)[.:]|<\|.*$|:\d+$|\(\)$/gs;

export function findTool(name: string, tools: ToolSpec[]): ToolSpec | undefined {
  const bare = name.trim().replace(DECORATION, "");
  return tools.find((tool) => tool.name === name) ?? tools.find((tool) => tool.name === bare);
}

const MAX_LISTED = 20;

export function unknownTool(turn: TurnState, name: string, tools: ToolSpec[]): CallFailure {
  const message = `There is no tool named ${stringifyJson(name)}.`;
  if (!turn.guards.nearestNames.on || tools.length === 0)
    return { outcome: "unknown-tool", message };

  const names = tools.map((tool) => tool.name);
  const didYouMean = nearestNames(name, names);
  if (didYouMean.length > 0) {
    const advice = `The nearest names are: ${didYouMean.join(", ")}.`;
    return { outcome: "unknown-tool", message: `${message} ${advice}`, didYouMean };
  }
  const advice =
    names.length <= MAX_LISTED
      ? `The tools are: ${names.join(", ")}.`
      : "Use a name from the list of tools.";
  return { outcome: "unknown-tool", message: `${message} ${advice}` };
}
