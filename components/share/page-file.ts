import { fetchOperation } from "@/components/api/client";
import type { ShareContents } from "@/lib/domain/share-link";
import { stringifyJson } from "@/lib/utils/json";

/** The run as it is now, as one HTML file. */
export async function fetchPageFile(
  runId: string,
  contents: ShareContents,
  signal?: AbortSignal,
): Promise<File> {
  const init = { method: "POST", body: stringifyJson(contents), signal };
  const response = await fetchOperation(`/api/runs/${runId}/page-file`, init);
  const name = response.headers.get("content-disposition")?.match(/filename="(.+)"/)?.[1];
  return new File([await response.blob()], name ?? "run.whetstone.html");
}
