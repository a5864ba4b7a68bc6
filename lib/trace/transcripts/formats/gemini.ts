import type { Json } from "@/lib/domain/json";
import { isObject, textAt } from "@/lib/utils/json";
import type { PartReader } from "../transcript";

/** A response must be an object, so any other result comes wrapped in one of these. */
const WRAPPERS = ["output", "result", "content"];

function unwrap(response: Json = null): Json {
  if (!isObject(response)) return response;
  const [key = "", ...others] = Object.keys(response).filter((each) => each !== "name");
  return others.length === 0 && WRAPPERS.includes(key) ? (response[key] ?? null) : response;
}

export const gemini: PartReader = {
  label: "Gemini",
  provider: "google",
  read(part) {
    // The Python SDK writes the same fields in snake case.
    const call = part.functionCall ?? part.function_call;
    const result = part.functionResponse ?? part.function_response;
    const about = { id: textAt(call ?? result, "id"), name: textAt(call ?? result, "name") };
    if (isObject(call)) return [{ type: "call", ...about, input: call.args ?? {} }];
    if (isObject(result)) return [{ type: "result", ...about, content: unwrap(result.response) }];
    return part.thought === true ? [{ type: "reasoning", text: textAt(part, "text") }] : undefined;
  },
};
