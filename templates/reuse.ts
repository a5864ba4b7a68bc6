import type { Tool } from "./guards";
import { finalValue, modelOutput } from "./tool-result";

type Original = {
  inputSchema?: unknown;
  parameters?: unknown;
  execute?: (input: never, options: never) => unknown;
  toModelOutput?: unknown;
};

/** Runs one of your own tools. Its own schema parses the input, so refinements and transforms apply. */
export function reuse(original: Original): Tool["execute"] {
  const schema = (original.inputSchema ?? original.parameters ?? {}) as {
    parseAsync?: (input: unknown) => Promise<unknown>;
  };
  return async (input, context) => {
    const parsed = schema.parseAsync ? await schema.parseAsync(input) : input;
    const options = { ...context, messages: [] };
    const output = await finalValue(await original.execute?.(parsed as never, options as never));
    return modelOutput(original, { toolCallId: context.toolCallId, input: parsed, output });
  };
}
