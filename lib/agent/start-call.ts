import type { Json } from "@/lib/domain/json";
import type { CallPart } from "@/lib/domain/message";
import type { ToolSpec } from "@/lib/domain/tool";
import { UNNAMED_TOOL } from "@/lib/domain/tool-ids";
import { parseArguments } from "@/lib/schema/parse-arguments";
import { canonicalJson, isObject, stringifyJson } from "@/lib/utils/json";
import type { AbortScope } from "./abort-scope";
import { type Call, type CallTarget, targetOf } from "./call";
import type { CallFailure } from "./ending";
import { findTool, unknownTool } from "./guards/tool-names";
import type { TurnState } from "./turn";

/** Reads what the model wrote, and logs the call's start. */
export function startModelCall(turn: TurnState, step: number, index: number, part: CallPart): Call {
  const { id, name } = part;
  const tool = findTool(name, turn.offered);
  const parsed = parseArguments(part);
  const input = "value" in parsed ? (part.restored ?? parsed.value) : undefined;

  let target: CallTarget | CallFailure;
  if (name === UNNAMED_TOOL && !("value" in parsed)) target = parsed;
  else if (!tool) target = unknownTool(turn, name, turn.offered);
  else if ("value" in parsed) target = unmerge(tool, input ?? null);
  else target = parsed;

  const call: Call = {
    id,
    name,
    step,
    position: `${step}.${index}`,
    // The provider may have quoted little of a call that it rejected, so no two count as identical.
    signature:
      part.rejected === undefined
        ? `${name} ${input === undefined ? part.arguments : canonicalJson(input)}`
        : id,
    target,
    callers: [],
    scope: turn.scope,
    wrote: false,
    children: 0,
  };
  turn.log.emit({
    type: "call-start",
    callId: id,
    step,
    name,
    toolId: (targetOf(call)?.tool ?? tool)?.id,
    rawArguments: part.arguments,
    arguments: input,
  });
  const damage = turn.damagedCalls.get(id);
  if (damage) turn.log.emit({ type: "notice", callId: id, ...damage });
  if (tool && tool.name !== name) {
    const message = `The name came as "${name}", and was read as ${tool.name}.`;
    turn.log.emit({ type: "notice", from: "quirk", kind: "decorated-name", message, callId: id });
  }
  return call;
}

/** Starts a call that the handler of `caller` makes while it serves `parent`. */
export function startNestedCall(
  turn: TurnState,
  below: { parent: Call; caller: CallTarget; scope: AbortScope },
  toolId: string,
  input: Json,
): Call {
  const { parent, caller, scope } = below;
  const index = ++parent.children;
  const tool = turn.runnable.get(toolId);
  const id = `${parent.id}/${index}`;
  const name = tool?.name ?? toolId;
  turn.log.emit({
    type: "call-start",
    callId: id,
    step: parent.step,
    parentId: parent.id,
    name,
    toolId: tool?.id,
    rawArguments: stringifyJson(input),
    arguments: input,
  });
  return {
    id,
    name,
    step: parent.step,
    position: `${parent.position}/${index}`,
    signature: `${name} ${canonicalJson(input)}`,
    target: tool ? { tool, input } : unknownTool(turn, toolId, [...turn.runnable.values()]),
    callers: [...parent.callers, caller],
    scope,
    wrote: false,
    children: 0,
  };
}

/** A call to a merged tool is a call to the original that its parameter picks. */
export function unmerge(tool: ToolSpec, input: Json): CallTarget | CallFailure {
  if (!tool.merged) return { tool, input };
  const { parameter, branches } = tool.merged;
  const { [parameter]: picked, ...rest } = isObject(input) ? input : {};
  const branch = branches.find(({ value }) => value === picked);
  if (branch) return { tool: branch.tool, input: rest };

  const values = branches.map(({ value }) => stringifyJson(value)).join(", ");
  const came = picked === undefined ? "it is missing" : `got ${stringifyJson(picked)}`;
  const message = `${parameter} must be one of ${values}, but ${came}.`;
  return { outcome: "invalid-arguments", message, issues: [{ path: parameter, message }] };
}
