import type { Json } from "@/lib/domain/json";
import { asText } from "@/lib/utils/json";
import { unwrapMcp } from "@/lib/utils/mcp";
import { isRecord } from "./missing";
import { toJson } from "./to-json";

type Call = { toolCallId: string; input: unknown; output: unknown };

/** AI SDK 5 passes the output alone and 6 the whole call, which only the function's own text tells apart. */
function takesCall(convert: object): boolean {
  const text = String(convert);
  const [, parameter = ""] =
    text.match(/^[^(=]*\(\s*(\{[^}]*|[\w$]*)/) ?? text.match(/([\w$]+)\s*=>/) ?? [];
  if (parameter.startsWith("{")) return /[{,]\s*(output|input|toolCallId)\b/.test(parameter);
  return text.includes(`${parameter}.output`) || /\{[^{}]*\boutput\b[^{}]*\}\s*=[^>=]/.test(text);
}

/** What the model reads of a result, as the tool's `toModelOutput` has it. An error in it is thrown. */
export async function modelOutput(config: Record<string, unknown>, call: Call): Promise<Json> {
  const { toModelOutput } = config;
  if (typeof toModelOutput !== "function") return unwrapMcp(toJson(call.output));
  const made = await toModelOutput.call(config, takesCall(toModelOutput) ? call : call.output);
  const { type, value, reason } = isRecord(made) ? made : ({} as Record<string, unknown>);
  if (type === "text" || type === "json") return toJson(value);
  if (type === "content") return unwrapMcp({ content: toJson(value) });
  if (type === "error-text" || type === "error-json") throw new Error(asText(toJson(value)));
  if (type === "execution-denied") throw new Error(String(reason ?? "Tool execution denied."));
  throw new TypeError('toModelOutput must give an object such as { type: "text", value }.');
}
