import { chooseHandler, howToRun } from "@/lib/domain/handler-choice";
import type { JsonObject } from "@/lib/domain/json";
import { scopeOf } from "@/lib/domain/mcp-servers";
import type { NetworkAccess } from "@/lib/domain/network-access";
import type { Notice } from "@/lib/domain/notice";
import { originIn } from "@/lib/domain/origins";
import type { Effect, ToolSpec } from "@/lib/domain/tool";
import type { HandlerContext, HandlerReply, Toolbox } from "@/lib/domain/toolbox";
import type { Caller } from "@/lib/sandbox/session";
import { validate } from "@/lib/schema/validate";
import { structuredPart } from "@/lib/utils/mcp";
import { type CodeOptions, createCodeHandler } from "./code-handler";
import { fetchForCode, type HttpAccess, runHttp } from "./http-handler";
import { lacksAnswer, runMock } from "./mock-handler";
import { isSafeMethod } from "./send-request";

export type ToolboxOptions = CodeOptions & {
  network: NetworkAccess;
  /** The origins that HTTP handlers and `fetch` may reach. */
  hosts?: string[];
};

const OUTPUT_NOT_CONVERTED: Notice = {
  from: "sandbox",
  kind: "output-not-converted",
  message:
    "This result did not come from the tool's own code, so its `toModelOutput` was not applied to it.",
};

const NOT_RECORDED = "No result was recorded for these arguments, so this one is generated.";

/** Runs the tools of one conversation. The sandbox and MCP servers start only when a call needs them. */
export function createToolbox(options: ToolboxOptions): Toolbox & { close: () => void } {
  const { network, sources, hosts = [], seed } = options;
  const code = createCodeHandler(options);

  function mock(tool: ToolSpec, input: JsonObject, context: HandlerContext, reason?: string) {
    if (reason) {
      context.onNotice({ from: "sandbox", kind: "mocked", message: `A mock answered. ${reason}` });
    }
    return runMock(tool, input, seed);
  }

  async function runCode(
    tool: ToolSpec,
    input: JsonObject,
    context: HandlerContext & Caller,
  ): Promise<HandlerReply> {
    const answer = await code.execute(tool, input, context);
    if (answer.ok) return answer;
    if (!answer.needs) return { ok: false, error: answer.error };
    return mock(tool, input, context, `Its handler needs ${answer.needs}. ${howToRun(tool)}`);
  }

  async function runWithNetwork(
    tool: ToolSpec,
    input: JsonObject,
    context: HandlerContext,
  ): Promise<HandlerReply> {
    const { signal } = context;
    const handler = tool.settings?.handler;
    const server =
      handler?.kind === "mcp" && sources.find(({ id }) => id === handler.sourceId)?.server;
    const origins = handler?.kind === "http" ? [originIn(handler.url) ?? ""] : hosts;
    const mask = await network.masker(server ? [scopeOf(server.address)] : origins);
    let afterWrite: true | undefined;
    const onWrite = (): void => {
      afterWrite = true;
    };
    const access: HttpAccess = { ...network, hosts, signal, onWrite };

    function run(): Promise<HandlerReply> {
      if (handler?.kind === "http") return runHttp(handler, tool, input, access);
      if (server) {
        const call = { name: handler.tool, inputSchema: tool.inputSchema, input };
        return network.callTool(server.address, call, signal);
      }
      const fetch: Caller["fetch"] = async (request, stop) => {
        const either = AbortSignal.any([signal, stop]);
        const reply = await fetchForCode(request, { ...access, signal: either }, mask);
        // The code may catch this error, and its result would not show that Whetstone caused it.
        if (!reply.ok && reply.error.code === "FORBIDDEN") {
          const message = mask(reply.error.message);
          context.onNotice({ from: "sandbox", kind: "fetch-refused", message });
        }
        return reply;
      };
      return runCode(tool, input, { ...context, fetch });
    }

    const reply = await run();
    if (reply.ok) return { ok: true, value: mask(reply.value) };
    const message = mask(reply.error.message);
    return { ok: false, error: { ...reply.error, message, afterWrite } };
  }

  function effectOf({ settings, usesFetch, native }: ToolSpec): Effect {
    const handler = settings?.handler;
    if (handler?.kind === "http") return isSafeMethod(handler.method) ? "read" : "write";
    return (handler ? handler.kind === "mcp" : usesFetch || native) ? "write" : "read";
  }

  return {
    handlerOf: (tool) => ({ kind: chooseHandler(tool, options).kind, effect: effectOf(tool) }),
    async validateInput(tool, input) {
      if (tool.zod) return code.validate(tool, input);
      const issues = validate(tool.inputSchema, input);
      // A Valibot or ArkType schema may check more than its JSON Schema says.
      const checksItself = tool.native && tool.implementation === "code";
      return issues.length === 0 && checksItself ? code.validate(tool, input) : issues;
    },
    // Validates the JSON that the model gets, in which a `z.date()` result has become a string.
    validateOutput: async ({ outputSchema }, output) =>
      outputSchema ? validate(outputSchema, structuredPart(output)) : [],
    async execute(tool, input, context) {
      const { kind, reason = lacksAnswer(tool, input) ? NOT_RECORDED : undefined } = chooseHandler(
        tool,
        options,
      );
      if (tool.hasToModelOutput && kind !== "code") context.onNotice(OUTPUT_NOT_CONVERTED);
      // The agent loop asks the user for a manual tool's result before it gets here.
      if (kind === "mock" || kind === "manual") return mock(tool, input, context, reason);
      const needsNoNetwork = kind === "code" && !tool.usesFetch;
      return (needsNoNetwork ? runCode : runWithNetwork)(tool, input, context);
    },
    close: code.close,
  };
}
