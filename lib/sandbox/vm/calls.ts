import type { Json } from "@/lib/domain/json";
import type { HandlerReply } from "@/lib/domain/toolbox";
import type { Requests, ZodIssue } from "../protocol";
import { addMastraContext, callContext } from "./call-context";
import { exactArguments, issuesIn, resultOfNestedCall, shownResult } from "./call-values";
import { valueIn } from "./definitions";
import { AbortController } from "./globals/abort";
import { waitFor } from "./host";
import type { NamedTool } from "./name-tools";
import { zodOf } from "./schemas";
import { toJson } from "./to-json";

const running = new Map<number, AbortController>();

export function abort(request: number): void {
  running.get(request)?.abort();
}

export function validate({ parts }: NamedTool, input: Json): Promise<ZodIssue[]> {
  return issuesIn(zodOf(valueIn(parts.schema)), input);
}

function callTool(request: number, tool: unknown, input: unknown = {}): Promise<unknown> {
  return new Promise<HandlerReply>((resolve) => {
    waitFor({ name: "callTool", request, tool: String(tool), input: toJson(input) }, resolve);
  }).then(resultOfNestedCall);
}

export async function execute(
  { parts, site, config, isMcp }: NamedTool,
  { id, input: sent, callId }: Requests["execute"]["send"] & { id: number },
): Promise<Json> {
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const { data } = await exactArguments(zodOf(valueIn(parts.schema)), sent);
    if (site.callee === "createTool") addMastraContext(data);
    const context = callContext({
      callTool: (tool: unknown, given: unknown) => callTool(id, tool, given),
      abortSignal: controller.signal,
      signal: controller.signal,
      toolCallId: callId,
      requestId: callId,
    });
    // An MCP handler without a schema takes the context as its only argument.
    const given = isMcp && !parts.schema ? [context] : [data, context];
    const handler = valueIn(parts.handler) as (...given: unknown[]) => unknown;
    const returned = await handler.apply(config, given);
    return await shownResult(config, { callId, data, returned });
  } finally {
    running.delete(id);
  }
}
