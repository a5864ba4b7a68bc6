import type { JsonObject } from "@/lib/domain/json";
import { shownResult } from "@/lib/sandbox/vm/call-values";
import { valueIn } from "@/lib/sandbox/vm/definitions";
import { isRecord } from "@/lib/sandbox/vm/missing";
import { withApplicationMembers } from "../application-context";
import { userPackage } from "../loader";
import {
  type Callable,
  type Candidate,
  hasMethod,
  type Members,
  type SdkTool,
} from "../native-tool";
import { jsonSchemaOf, validatorOf } from "../schemas";
import { descriptionOf, nameOf, outputSchemaOf } from "./plain";

type Contexts = Partial<Record<"RequestContext" | "RuntimeContext", new () => unknown>>;

export function isMastraTool(value: Members): boolean {
  return typeof value.id === "string" && "mastra" in value && "inputSchema" in value;
}

/** From version 1, Mastra returns this in place of throwing when a schema refuses a value. */
function throwIfRefused(returned: unknown): void {
  if (isRecord(returned) && returned.error === true && "validationErrors" in returned) {
    throw new Error(String(returned.message));
  }
}

/** Mastra turns each tool into one of the AI SDK's before it sends it. */
async function sentSchemaOf({ value, file }: Candidate): Promise<JsonObject> {
  const utils = await userPackage("@mastra/core/utils", file);
  const made = hasMethod(utils, "makeCoreTool")
    ? utils.makeCoreTool(value, { name: value.id })
    : {};
  return jsonSchemaOf((made as Members).parameters ?? value.inputSchema, "input", file);
}

export async function mastraTool(candidate: Candidate): Promise<SdkTool> {
  const { value, definition, file, mastra = value.mastra } = candidate;

  const run: SdkTool["run"] = async ({ input, data, callId, signal, callTool, context }) => {
    const { RequestContext, RuntimeContext } =
      (await userPackage<Contexts>("@mastra/core/request-context", file)) ??
      (await userPackage<Contexts>("@mastra/core/runtime-context", file)) ??
      {};
    const execute = (value.execute as Callable).bind(value);
    const agent = { toolCallId: callId, messages: [] };
    const shared = { mastra, abortSignal: signal, callTool };
    const members = RuntimeContext
      ? { ...shared, context: data, runtimeContext: new RuntimeContext() }
      : { ...shared, agent, requestContext: RequestContext && new RequestContext() };
    const given = withApplicationMembers({ ...members, ...context }, ["mastra"]);
    // Before version 1, a tool takes one object, with the arguments as its `context`.
    const returned = await (RuntimeContext ? execute(given, agent) : execute(input, given));
    throwIfRefused(returned);
    return shownResult(value, { callId, data, returned });
  };
  return {
    name: nameOf(candidate),
    description: descriptionOf(candidate),
    inputSchema: await sentSchemaOf(candidate),
    outputSchema: await outputSchemaOf(candidate),
    config: definition?.config ?? value,
    validator: validatorOf(valueIn(definition?.parts.schema)) ?? validatorOf(value.inputSchema),
    run: hasMethod(value, "execute") ? run : undefined,
  };
}
