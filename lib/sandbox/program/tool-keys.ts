/** The keys that frameworks use for each part of a tool, the most likely first. */
export const TOOL_KEYS = {
  name: ["name", "id"],
  description: ["description"],
  schema: ["inputSchema", "parameters", "input_schema", "parametersJsonSchema", "schema", "args"],
  output: ["outputSchema", "output_schema"],
  handler: ["execute", "handler", "func", "run", "function", "callback", "cb", "invoke", "_call"],
} as const;
