import type { Json, JsonObject } from "@/lib/domain/json";
import type { Issue, ToolSpec } from "@/lib/domain/tool";
import { inventedParameters, withInvented } from "@/lib/schema/invented-parameters";
import { repairArguments } from "@/lib/schema/repair";
import { isObject } from "@/lib/utils/json";
import type { Call, CallTarget } from "../call";
import type { CallFailure } from "../ending";
import type { TurnState } from "../turn";

export type CheckedTarget = { tool: ToolSpec; input: JsonObject };

const MAX_ISSUES = 20;

/** Validates the arguments, and repairs them only if they fail. */
export async function checkArguments(
  turn: TurnState,
  call: Call,
  target: CallTarget,
): Promise<CheckedTarget | CallFailure> {
  const { guards } = turn;
  const { tool } = target;
  let { input } = target;
  const issuesIn = (value: Json): Promise<Issue[] | CallFailure> =>
    guards.validation.on || guards.repair.on
      ? call.scope.race(turn.toolbox.validateInput(tool, value))
      : Promise.resolve([]);

  let issues = await issuesIn(input);
  if (guards.repair.on && Array.isArray(issues) && issues.length > 0) {
    const { value, repairs } = repairArguments(tool.inputSchema, input);
    if (repairs.length > 0) {
      turn.log.emit({ type: "call-repair", callId: call.id, repairs });
      input = value;
      issues = await issuesIn(input);
    }
  }
  if (!Array.isArray(issues)) return issues;

  if (!isObject(input)) {
    const message = `The arguments must be a JSON object, but got ${kindOf(input)}.`;
    return invalid(tool, [{ path: "", message }]);
  }
  const failed = guards.validation.on ? issues : [];
  const invented = guards.inventedParameters.on ? inventedParameters(tool.inputSchema, input) : [];
  const all = withInvented(failed, invented);
  return all.length > 0 ? invalid(tool, all) : { tool, input };
}

function invalid(tool: ToolSpec, issues: Issue[]): CallFailure {
  const more =
    issues.length > MAX_ISSUES
      ? ` These are the first ${MAX_ISSUES} of ${issues.length} issues.`
      : "";
  return {
    outcome: "invalid-arguments",
    message: `${tool.name} did not run, because its arguments are invalid. Fix them and call it again.${more}`,
    issues: issues.slice(0, MAX_ISSUES),
  };
}

function kindOf(value: Json): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "an array" : `a ${typeof value}`;
}
