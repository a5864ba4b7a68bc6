import { useMemo } from "react";
import { useRequest } from "@/components/api/use-request";
import { useProject } from "@/components/project/store";
import { LIMITS } from "@/lib/domain/limits";
import type { ToolSpec } from "@/lib/domain/tool";
import { embeddingText } from "@/lib/similarity/embeddings";

type Meanings = { meanings?: number[][]; error?: string; loading: boolean };

/** A vector for each tool, if the project has an embedding model. A new `version` asks again. */
export function useMeanings(tools: ToolSpec[], version: number): Meanings {
  const embeddings = useProject((state) => state.project.guards.shortlist.embeddings);
  const model = useProject((state) => state.project.model);
  const isTooMany = tools.length > LIMITS.toolsComparedByMeaning;
  const isAsked = embeddings !== undefined && !isTooMany;
  const texts = useMemo(() => (isAsked ? tools.map(embeddingText) : []), [tools, isAsked]);
  const url = isAsked ? `/api/models/embeddings?n=${version}` : undefined;
  const { value, error, loading } = useRequest<number[][]>(url, { embeddings, model, texts });
  if (embeddings && isTooMany) {
    const most = LIMITS.toolsComparedByMeaning.toLocaleString("en");
    return { loading, error: `The map compares at most ${most} tools by meaning.` };
  }
  return isAsked && !loading ? { meanings: value, error, loading } : { loading };
}
