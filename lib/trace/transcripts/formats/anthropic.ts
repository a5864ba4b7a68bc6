import { textAt } from "@/lib/utils/json";
import type { PartReader } from "../transcript";
import { unwrapText } from "./content";

export const anthropic: PartReader = {
  label: "Anthropic",
  provider: "anthropic",
  read(block) {
    switch (block.type) {
      case "thinking":
        return [{ type: "reasoning", text: textAt(block, "thinking") }];
      case "tool_use":
        return [
          {
            type: "call",
            id: textAt(block, "id"),
            name: textAt(block, "name"),
            input: block.input,
          },
        ];
      case "tool_result": {
        const id = textAt(block, "tool_use_id");
        const isError = block.is_error === true || undefined;
        return [{ type: "result", id, content: unwrapText(block.content ?? ""), isError }];
      }
      default:
        return undefined;
    }
  },
};
