import { findTool } from "@/lib/agent/guards/tool-names";
import { unmerge } from "@/lib/agent/start-call";
import { trackCalls } from "@/lib/domain/call-tracker";
import type { ExpectedCall } from "@/lib/domain/case";
import type { EventOf, RunEvent } from "@/lib/domain/event";
import type { Json } from "@/lib/domain/json";
import type { CallPart } from "@/lib/domain/message";
import type { ToolSpec } from "@/lib/domain/tool";
import { inventedParameters } from "@/lib/schema/invented-parameters";
import { parseArguments } from "@/lib/schema/parse-arguments";
import { validate } from "@/lib/schema/validate";
import { isObject } from "@/lib/utils/json";
import { wrongValue } from "./match-arguments";

/** A call that the model made, mapped back through renames and merges. */
export type GradedCall = {
  id: string;
  name: string;
  step: number;
  /** Left out for an invented name. */
  tool?: ToolSpec;
  input: Json;
  /** Why the arguments do not fit the tool's schema. */
  flaw?: string;
  /** It came only after a guard had nudged the model. */
  nudged: boolean;
  /** Left out if no tool ran. */
  end?: EventOf<"call-end">;
};

/** Judged here and not by the loop, so that guards which are off hide nothing. */
export function flawIn({ inputSchema }: ToolSpec, input: Json): string | undefined {
  if (!isObject(input)) return "The arguments are not a JSON object.";
  return (validate(inputSchema, input)[0] ?? inventedParameters(inputSchema, input)[0])?.message;
}

function readCall(
  part: CallPart,
  offered: ToolSpec[],
): Pick<GradedCall, "tool" | "input" | "flaw"> {
  const tool = findTool(part.name, offered);
  const parsed = parseArguments(part);
  if (!("value" in parsed)) return { tool, input: null, flaw: parsed.message };
  if (!tool) return { input: null };
  const target = unmerge(tool, part.restored ?? parsed.value);
  if ("outcome" in target) return { tool, input: null, flaw: target.message };
  return { ...target, flaw: flawIn(target.tool, target.input) };
}

/** The calls as the model wrote them. Left out are those that tools made, and searches for tools. */
export function writtenCalls(events: RunEvent[], offered: ToolSpec[]): GradedCall[] {
  const calls = new Map<string, GradedCall>();
  const tracked = trackCalls(events).calls;
  let nudged = false;
  let search: string | undefined;
  for (const event of events) {
    if (event.type === "user-message") nudged = event.by === "guard";
    if (event.type === "step-start") search = event.shortlist?.search;
    if (event.type === "step-end" && !event.error) {
      for (const part of event.parts.filter((each) => each.type === "call")) {
        const { id, name } = part;
        if (name === search) continue;
        const end = tracked.get(id)?.end;
        const call = { id, name, step: event.step, nudged, end, ...readCall(part, offered) };
        // The user's own Zod schema may refuse what its JSON Schema lets through.
        calls.set(id, { ...call, flaw: call.flaw ?? end?.issues?.[0]?.message });
      }
    }
  }
  return [...calls.values()];
}

/** A merged tool whose branch could not be read stands for each of them. */
export function isCallTo(toolId: string, { tool }: GradedCall): boolean {
  return tool?.id === toolId || (tool?.merged?.branches.some((b) => b.tool.id === toolId) ?? false);
}

export function meets(expected: ExpectedCall, { tool, input, flaw }: GradedCall): boolean {
  if (tool?.id !== expected.tool || !isObject(input)) return false;
  // Accepted answers are the whole judge: some contradict their own schema.
  return (!flaw || !!expected.accepted) && !wrongValue(expected, input, tool.inputSchema);
}
