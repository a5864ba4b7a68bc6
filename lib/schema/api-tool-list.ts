import type { OpenApiOperation, OpenApiSummary } from "@/lib/domain/network-access";
import { originIn } from "@/lib/domain/origins";
import type { SourceFile } from "@/lib/domain/source";
import { stringifyJson } from "@/lib/utils/json";

/** Writes the chosen API operations as a JSON source file. Each tool declares its HTTP handler. */
export function toolListOf(
  api: Pick<OpenApiSummary, "title" | "baseUrl">,
  picked: OpenApiOperation[],
): SourceFile {
  const base = api.baseUrl.trim().replace(/\/+$/, "");
  const tools = picked.map(({ handler, ...tool }) => ({
    ...tool,
    whetstone: {
      handler: { ...handler, url: originIn(handler.url) ? handler.url : base + handler.url },
    },
  }));
  const words = api.title.toLowerCase().match(/[a-z0-9]+/g) ?? ["api"];
  return { path: `${words.join("-")}.tools.json`, text: `${stringifyJson({ tools }, 2)}\n` };
}
