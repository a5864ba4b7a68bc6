import type { Tool } from "./guards";

type Original = {
  inputSchema?: unknown;
  parameters?: unknown;
  execute?: (input: never, options: never) => unknown;
};

/** Runs one of your own tools. Its own schema parses the input, so refinements and transforms apply. */
export function reuse(original: Original): Tool["execute"] {
  const schema = (original.inputSchema ?? original.parameters) as {
    parseAsync?: (input: unknown) => Promise<unknown>;
  };
  return async (input, context) => {
    const parsed = schema.parseAsync ? await schema.parseAsync(input) : input;
    return original.execute?.(parsed as never, { ...context, messages: [] } as never);
  };
}
