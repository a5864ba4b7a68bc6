import { useEffect, useState } from "react";
import { request } from "@/components/api/request";
import type { ShareContents } from "@/lib/domain/share";
import type { Result } from "@/lib/utils/result";

async function fileIn(response: Response): Promise<File> {
  const name = response.headers.get("content-disposition")?.match(/filename="(.+)"/)?.[1];
  return new File([await response.blob()], name ?? "run.whetstone.html");
}

/** The run as it is now, as one HTML file. */
export function requestPageFile(
  runId: string,
  contents: ShareContents,
  signal?: AbortSignal,
): Promise<Result<File>> {
  return request(`/api/runs/${runId}/page-file`, { body: contents, signal, read: fileIn });
}

/** Past this, drawing the page would stall the dialog. */
const MOST_PREVIEW_BYTES = 30_000_000;

/** Without `html`, the file is too large to show. */
export type Preview = Result<{ html?: string }>;

/** Gives nothing while it loads, since the last preview may hold what has just been left out. */
export function usePreview(runId: string, contents: ShareContents): Preview | undefined {
  const [last, setLast] = useState<{ contents: ShareContents; preview: Preview }>();
  useEffect(() => {
    const controller = new AbortController();
    requestPageFile(runId, contents, controller.signal).then(async (file) => {
      const fits = file.ok && file.value.size <= MOST_PREVIEW_BYTES;
      const html = fits ? await file.value.text() : undefined;
      if (controller.signal.aborted) return;
      setLast({ contents, preview: file.ok ? { ok: true, value: { html } } : file });
    });
    return () => controller.abort();
  }, [runId, contents]);
  return last?.contents === contents ? last.preview : undefined;
}
