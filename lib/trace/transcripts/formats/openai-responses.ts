import { listAt, textAt } from "@/lib/utils/json";
import type { PartReader, TranscriptPiece } from "../transcript";
import { unwrapText } from "./content";

export const openaiResponses: PartReader = {
  label: "OpenAI Responses",
  provider: "openai",
  read(item) {
    const id = textAt(item, "call_id");
    if (item.type === "function_call") {
      const call: TranscriptPiece = {
        type: "call",
        id,
        name: textAt(item, "name"),
        input: item.arguments,
      };
      return item.status === "incomplete"
        ? [call, { type: "step-facts", finish: "length" }]
        : [call];
    }
    if (item.type === "function_call_output") {
      return [{ type: "result", id, content: unwrapText(item.output), placement: "anywhere" }];
    }
    if (item.type === "reasoning" && item.summary) {
      return listAt(item, "summary").map((each) => ({
        type: "reasoning",
        text: textAt(each, "text"),
      }));
    }
    return undefined;
  },
};
