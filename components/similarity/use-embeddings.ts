import { skipToken, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { queries } from "@/components/api/client";
import { useProject } from "@/components/project/store";
import { LIMITS } from "@/lib/domain/limits";
import type { ToolSpec } from "@/lib/domain/tool";
import { embeddingText } from "@/lib/similarity/embeddings";

type ToolEmbeddings = { meanings?: number[][]; error?: string; loading: boolean };

/** A vector for each tool, if the project has an embedding model. A new `version` asks again. */
export function useEmbeddings(tools: ToolSpec[], version: number): ToolEmbeddings {
  const embeddings = useProject((state) => state.project.guards.shortlist.embeddings);
  const model = useProject((state) => state.project.model);
  const isTooMany = tools.length > LIMITS.toolsComparedByMeaning;
  const isAsked = embeddings !== undefined && !isTooMany;
  const texts = useMemo(() => (isAsked ? tools.map(embeddingText) : []), [tools, isAsked]);
  const input = isAsked ? { embeddings, model, texts } : skipToken;
  const { data, error, isFetching } = useQuery(
    queries.models.embed.queryOptions({
      input,
      queryKey: ["embeddings", embeddings, model, texts, version],
    }),
  );
  if (embeddings && isTooMany) {
    const most = LIMITS.toolsComparedByMeaning.toLocaleString("en");
    return { loading: false, error: `The map compares at most ${most} tools by meaning.` };
  }
  return { meanings: data, error: error?.message, loading: isFetching };
}
