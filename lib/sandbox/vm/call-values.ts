// How a call's arguments reach a handler and its result leaves, in the sandbox and in Node alike.
import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { HandlerReply } from "@/lib/domain/toolbox";
import { asText } from "@/lib/utils/json";
import { structuredPart, unwrapMcp } from "@/lib/utils/mcp";
import { finalValue, modelOutput } from "@/templates/tool-result";
import type { ZodIssue } from "../protocol";
import { parseInput, resultForCode, roundingError } from "./long-numbers";
import type { ZodSchema } from "./schemas";
import { toJson } from "./to-json";

export async function issuesIn(schema: ZodSchema | undefined, input: Json): Promise<ZodIssue[]> {
  const { parsed } = await parseInput(schema, input);
  const issues = parsed?.success === false ? parsed.error.issues : [];
  return issues.map(({ code, message, path }) => ({ code, message, path }));
}

/** The arguments as JavaScript, and as the schema parses them. It throws if a number would be rounded. */
export async function exactArguments(
  schema: ZodSchema | undefined,
  sent: Json,
): Promise<{ input: unknown; data: unknown }> {
  const { input, parsed, rounded } = await parseInput(schema, sent);
  if (!rounded) return { input, data: parsed?.success ? parsed.data : input };
  const { message } = roundingError("the arguments", rounded.path, rounded.digits);
  const advice = "The handler did not run. Its schema needs a string or `z.coerce.bigint()` there.";
  // The code tells the guards that nothing took effect, and that a retry cannot help.
  throw Object.assign(new RangeError(`${message} ${advice}`), { code: "INVALID_NUMBER" });
}

export function withinResultLimit(result: Json): Json {
  if (asText(result).length <= LIMITS.resultBytes) return result;
  throw new RangeError(
    `The result is larger than the limit of ${LIMITS.resultBytes / 2 ** 20} MB.`,
  );
}

/** What a model reads of the value that a handler returned. */
export async function shownResult(
  config: Record<string, unknown>,
  { callId, data, returned }: { callId: string; data: unknown; returned: unknown },
): Promise<Json> {
  const last = await finalValue(returned);
  // LangChain does not show the artifact to the model.
  const hasArtifact = config.responseFormat === "content_and_artifact" && Array.isArray(last);
  const output = hasArtifact ? last[0] : last;
  const shown = toJson(await modelOutput(config, { toolCallId: callId, input: data, output }));
  return withinResultLimit(config.toModelOutput ? shown : unwrapMcp(shown));
}

/** What `callTool` gives the handler, or throws. */
export function resultOfNestedCall(reply: HandlerReply): unknown {
  if (reply.ok) return resultForCode(structuredPart(reply.value));
  throw Object.assign(new Error(), reply.error);
}
