import { useEffect, useState } from "react";
import { request } from "@/components/api/request";
import { useRequest } from "@/components/api/use-request";
import type { ToolSpec } from "@/lib/domain/tool";
import type { Result } from "@/lib/utils/result";

const URL = "/api/offered-tools";

type Offered = { value?: ToolSpec[]; error?: string; loading: boolean };

/** The tools of a file's text, or else of a stored project. A file may be large, so it goes once, as it is. */
export function useOfferedTools(text?: string, projectId?: string): Offered {
  const ofProject = useRequest<ToolSpec[]>(
    projectId && `${URL}?${new URLSearchParams({ projectId })}`,
  );
  const [ofFile, setOfFile] = useState<{ text: string; result: Result<ToolSpec[]> }>();
  useEffect(() => {
    if (text === undefined) return;
    const controller = new AbortController();
    const { signal } = controller;
    request<ToolSpec[]>(URL, { body: new Blob([text]), signal }).then((result) => {
      if (!signal.aborted) setOfFile({ text, result });
    });
    return () => controller.abort();
  }, [text]);
  if (text === undefined) return ofProject;
  return ofFile?.text === text ? { ...ofFile.result, loading: false } : { loading: true };
}
