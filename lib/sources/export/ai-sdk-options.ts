import type { JsonObject } from "@/lib/domain/json";
import type { ToolOptions } from "@/lib/domain/tool";
import { withoutUndefined } from "@/lib/utils/collections";

/** A tool's options as the members of the AI SDK's `tool()`. */
export function aiSdkOptions(tool: ToolOptions): JsonObject {
  const { inputExamples, strict, deferLoading, cacheControl } = tool;
  const anthropic = withoutUndefined({ deferLoading, cacheControl }) as JsonObject;
  const openai = deferLoading !== undefined && { openai: { deferLoading } };
  return {
    ...(inputExamples && {
      inputExamples: inputExamples.map((input) => ({ input })),
    }),
    ...(strict !== undefined && { strict }),
    ...(Object.keys(anthropic).length > 0 && { providerOptions: { anthropic, ...openai } }),
  };
}
