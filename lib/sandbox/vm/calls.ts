import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { asText } from "@/lib/utils/json";
import { structuredPart, unwrapMcp } from "@/lib/utils/mcp";
import { finalValue, modelOutput } from "@/templates/tool-result";
import type { Requests, ZodIssue } from "../protocol";
import { addMastraContext, callContext } from "./call-context";
import { valueIn } from "./definitions";
import { AbortController } from "./globals/abort";
import { waitFor } from "./host";
import { parseInput, resultForCode, roundingError } from "./long-numbers";
import type { NamedTool } from "./name-tools";
import { zodOf } from "./schemas";
import { toJson } from "./to-json";

const running = new Map<number, AbortController>();

export function abort(request: number): void {
  running.get(request)?.abort();
}

export async function validate({ parts }: NamedTool, input: Json): Promise<ZodIssue[]> {
  const { parsed } = await parseInput(zodOf(valueIn(parts.schema)), input);
  const issues = parsed?.success === false ? parsed.error.issues : [];
  return issues.map(({ code, message, path }) => ({ code, message, path }));
}

function callTool(request: number, tool: unknown, input: unknown = {}): Promise<Json> {
  return new Promise((resolve, reject) => {
    waitFor({ name: "callTool", request, tool: String(tool), input: toJson(input) }, (reply) =>
      reply.ok
        ? resolve(structuredPart(reply.value))
        : reject(Object.assign(new Error(), reply.error)),
    );
  });
}

export async function execute(
  { parts, site, config, isMcp }: NamedTool,
  { id, input: sent, callId }: Requests["execute"]["send"] & { id: number },
): Promise<Json> {
  const controller = new AbortController();
  running.set(id, controller);
  try {
    const { input, parsed, rounded } = await parseInput(zodOf(valueIn(parts.schema)), sent);
    if (rounded) {
      const { message } = roundingError("the arguments", rounded.path, rounded.digits);
      const advice =
        "The handler did not run. Its schema needs a string or `z.coerce.bigint()` there.";
      // The code tells the guards that nothing took effect, and that a retry cannot help.
      throw Object.assign(new RangeError(`${message} ${advice}`), { code: "INVALID_NUMBER" });
    }
    const data = parsed?.success ? parsed.data : input;
    if (site.callee === "createTool") addMastraContext(data);
    const context = callContext({
      callTool: (tool: unknown, given: unknown) => callTool(id, tool, given).then(resultForCode),
      abortSignal: controller.signal,
      signal: controller.signal,
      toolCallId: callId,
      requestId: callId,
    });
    // An MCP handler without a schema takes the context as its only argument.
    const given = isMcp && !parts.schema ? [context] : [data, context];
    const handler = valueIn(parts.handler) as (...given: unknown[]) => unknown;
    const returned = await finalValue(await handler.apply(config, given));
    // LangChain does not show the artifact to the model.
    const hasArtifact = config.responseFormat === "content_and_artifact" && Array.isArray(returned);
    const output = hasArtifact ? returned[0] : returned;
    const shown = toJson(await modelOutput(config, { toolCallId: callId, input: data, output }));
    const result = config.toModelOutput ? shown : unwrapMcp(shown);
    if (asText(result).length <= LIMITS.resultBytes) return result;
    throw new RangeError(
      `The result is larger than the limit of ${LIMITS.resultBytes / 2 ** 20} MB.`,
    );
  } finally {
    running.delete(id);
  }
}
