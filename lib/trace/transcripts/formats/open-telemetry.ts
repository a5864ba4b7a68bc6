import { textAt } from "@/lib/utils/json";
import type { PartReader } from "../transcript";

/** The parts of `gen_ai.input.messages` and `gen_ai.output.messages`. */
export const openTelemetry: PartReader = {
  label: "OpenTelemetry",
  provider: "compatible",
  read(part) {
    const id = textAt(part, "id");
    if (part.type === "tool_call") {
      return [{ type: "call", id, name: textAt(part, "name"), input: part.arguments }];
    }
    if (part.type !== "tool_call_response") return undefined;
    return [{ type: "result", id, content: part.response ?? part.result }];
  },
};
