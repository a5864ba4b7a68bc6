// How the AI SDK turns what a handler returns into what the model reads.

type Call = { toolCallId: string; input: unknown; output: unknown };
type Made = { type?: string; value?: unknown; reason?: string };
type Part = { type?: string; text?: string };

const CALL_FIELDS = ["toolCallId", "input", "output"];

/** A generator's last value is its result; the others only report progress. */
export async function finalValue(result: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(result))) return result;
  let last: unknown;
  for await (const value of result as AsyncIterable<unknown>) last = value;
  return last;
}

/** The fields that a function reads from its first parameter, found in its source text. */
function fieldsRead(text: string): string[] {
  const fieldsIn = (pattern = ""): string[] => pattern.match(/(?<=(^|,)\s*)[\w$]+/g) ?? [];
  const [, pattern] = text.match(/^[^(=]*\(\s*\{([^{}]*)/) ?? [];
  if (pattern !== undefined) return fieldsIn(pattern);
  const [, parameter] = text.match(/^[^(=]*\(\s*([\w$]*)/) ?? text.match(/([\w$]+)\s*=>/) ?? [];
  const reads = /(?<![\w$]|[^.]\.)([\w$]+)\??\.(\w+)|\{([^{}]*)\}\s*=\s*([\w$]+)(?![\w$.?])/g;
  return [...text.matchAll(reads)].flatMap(([, owner, field = "", fields, source]) =>
    owner === parameter ? [field] : source === parameter ? fieldsIn(fields) : [],
  );
}

/** Applies the tool's `toModelOutput` to a call. An error output is thrown. */
export async function modelOutput(tool: { toModelOutput?: unknown }, call: Call): Promise<unknown> {
  if (typeof tool.toModelOutput !== "function") return call.output;
  // AI SDK 5 passes the output and 6 the whole call. Only the function's source shows which it expects.
  const fields = fieldsRead(String(tool.toModelOutput));
  const takesCall = fields.length > 0 && fields.every((field) => CALL_FIELDS.includes(field));
  const { type, value, reason }: Made = Object(
    await tool.toModelOutput(takesCall ? call : call.output),
  );
  if (type === "text" || type === "json") return value;
  if (type === "content" && Array.isArray(value)) {
    const parts: Part[] = value;
    const isText = parts.every((part) => part.type === "text");
    return isText ? parts.map(({ text }) => text).join("\n") : { content: parts };
  }
  if (type === "error-text") throw new Error(String(value));
  if (type === "error-json") throw new Error(JSON.stringify(value));
  if (type === "execution-denied") throw new Error(reason ?? "Tool execution denied.");
  throw new TypeError('toModelOutput must give an object such as { type: "text", value }.');
}
