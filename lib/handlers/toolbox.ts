import type { JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import type { HandlerContext, HandlerKind, HandlerReply, Toolbox } from "@/lib/domain/toolbox";
import { validate } from "@/lib/schema/validate";
import { type CodeOptions, createCodeHandler } from "./code-handler";
import { runMock } from "./mock-handler";

function kindOf({ settings, implementation }: ToolSpec): HandlerKind {
  return settings?.handler?.kind ?? (implementation === "code" ? "code" : "mock");
}

/** One for each conversation. It costs nothing until a call needs the sandbox. */
export function createToolbox(options: CodeOptions): Toolbox & { close: () => void } {
  const code = createCodeHandler(options);

  async function execute(
    tool: ToolSpec,
    input: JsonObject,
    context: HandlerContext,
  ): Promise<HandlerReply> {
    let reason = tool.settings?.handler ? undefined : tool.mockReason;
    if (kindOf(tool) === "code") {
      const answer = await code.execute(tool, input, context);
      if (answer.ok) return answer;
      if (!answer.needs) return { ok: false, error: answer.error };
      reason = `Its handler needs ${answer.needs}.`;
    }
    if (reason) {
      context.onNotice({ from: "sandbox", kind: "mocked", message: `A mock answered. ${reason}` });
    }
    return runMock(tool, input, options.seed);
  }

  return {
    handlerOf: (tool) => ({ kind: kindOf(tool), effect: "read" }),
    validateInput: async (tool, input) =>
      tool.zod ? code.validate(tool, input) : validate(tool.inputSchema, input),
    // The model gets JSON, so that is what is judged: a `z.date()` result has become a string.
    validateOutput: async ({ outputSchema }, output) =>
      outputSchema ? validate(outputSchema, output) : [],
    execute,
    close: code.close,
  };
}
