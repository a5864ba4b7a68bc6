import type { Json } from "@/lib/domain/json";
import { isObject, listAt, textAt, valueAt } from "@/lib/utils/json";
import type { PartReader } from "../transcript";

/** Each block of a result is an object with one key, such as `text`, `json` or `image`. */
function resultContent(blocks: Json[]): Json {
  const values = blocks.map((block) => valueAt(block, "json") ?? valueAt(block, "text") ?? block);
  if (values.every((value) => typeof value === "string")) return values.join("\n");
  return values.length === 1 ? (values[0] ?? null) : values;
}

/** The Converse API, whose blocks are named by their key and have no `type`. */
export const bedrock: PartReader = {
  label: "Bedrock Converse",
  provider: "compatible",
  read({ toolUse, toolResult, reasoningContent }) {
    const id = textAt(toolUse ?? toolResult, "toolUseId");
    if (isObject(toolUse))
      return [{ type: "call", id, name: textAt(toolUse, "name"), input: toolUse.input }];
    if (isObject(toolResult)) {
      const content = resultContent(listAt(toolResult, "content"));
      return [{ type: "result", id, content, isError: toolResult.status === "error" || undefined }];
    }
    if (!isObject(reasoningContent)) return undefined;
    return [{ type: "reasoning", text: textAt(reasoningContent, "reasoningText", "text") }];
  },
};
