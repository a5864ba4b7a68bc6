import type { JsonObject } from "@/lib/domain/json";
import type { AssistantPart } from "@/lib/domain/message";
import type { Model, ModelSettings, StepReply, StepRequest } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import { SEARCH_TOOL_ID } from "@/lib/domain/tool-ids";
import { memoized } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import { answerFrom, declineText } from "./answer";
import { planCalls } from "./plan-calls";
import { progressOf } from "./progress";
import { readTurn } from "./read-turn";

type MatcherOptions = Pick<ModelSettings, "parallelToolCalls">;

/**
 * A substitute for an LLM, which matches keywords. It keeps no state between steps:
 * the same request always gets the same reply.
 */
export function createMatcher(settings: MatcherOptions = {}): Model {
  return { step: async (request) => step(request, settings) };
}

/** One frozen object for each tool, which the store then hashes only once. */
const definitionOf = memoized(
  ({ name, description, inputSchema }: ToolSpec): JsonObject =>
    Object.freeze({ name, description, inputSchema }),
);

function step(request: StepRequest, settings: MatcherOptions): StepReply {
  const { system, messages, tools, toolChoice, onRequest, onDelta } = request;
  onRequest({
    model: "matcher",
    system,
    messages,
    tools: tools.map(definitionOf),
    toolChoice,
    ...(settings.parallelToolCalls === false && { parallelToolCalls: false }),
  });
  const parts = replyTo(request, settings);
  let calls = 0;
  for (const part of parts) {
    if (part.type !== "call") onDelta({ part: part.type, text: part.text });
    else onDelta({ part: "arguments", text: part.arguments, call: calls++, name: part.name });
  }
  return { parts, finish: calls > 0 ? "tool-calls" : "stop", usage: {}, notices: [] };
}

function replyTo(
  { messages, tools: sent, toolChoice }: StepRequest,
  settings: MatcherOptions,
): AssistantPart[] {
  const search = sent.find(({ id }) => id === SEARCH_TOOL_ID);
  const tools = search ? sent.filter((tool) => tool !== search) : sent;
  const { steps, ...asked } = readTurn(messages);
  const turn = { ...asked, steps: steps.filter(([first]) => first?.call.name !== search?.name) };
  const plan = planCalls(turn, tools, toolChoice);
  if (search && plan.length === 0 && steps.length === 0) {
    const reason = `${search.name}: none of the tools sent fits.`;
    plan.push({ tool: search, arguments: { query: turn.question }, missing: [], reason });
  }
  const { pending, finished } = progressOf(plan, turn, tools);
  const isForced = toolChoice !== "auto" && toolChoice !== "none";
  const wanted = toolChoice === "none" ? [] : isForced && pending.length === 0 ? plan : pending;
  const calls = settings.parallelToolCalls === false ? wanted.slice(0, 1) : wanted;
  if (calls.length === 0) {
    const text =
      finished.length > 0 ? answerFrom(finished, turn.question) : declineText(tools, toolChoice);
    return [{ type: "text", text }];
  }
  return [
    { type: "reasoning", text: [...new Set(calls.map(({ reason }) => reason))].join("\n") },
    ...calls.map((call, at) => ({
      type: "call" as const,
      id: `call_${messages.length}_${at + 1}`,
      name: call.tool.name,
      arguments: stringifyJson(call.arguments),
    })),
  ];
}
