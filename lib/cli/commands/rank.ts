import { hasError } from "@/lib/domain/problems";
import { parseEmbeddingModel } from "@/lib/models/embedding-model";
import { createSearch, type Embed, truncateForEmbedding } from "@/lib/similarity/embeddings";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { loadGroups, toolsOfAll } from "../input/load-tools";
import { readText } from "../input/read-text";
import { oneLine, paint, printProblems } from "../output/terminal";

type RankFlags = {
  queries: string;
  group?: string;
  top: number;
  embeddings?: string;
  baseUrl?: string;
  apiKeyEnv?: string;
  json?: boolean;
};

type Ranking = { query: string; tools: string[]; scores: number[] };

const AHEAD = 500;

export async function rank(path: string, flags: RankFlags): Promise<void> {
  const queries = (await readText(flags.queries))
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter(Boolean);
  if (queries.length === 0)
    throw new InputError(`${flags.queries} is empty. Give one question a line.`);
  const { tools, problems } = toolsOfAll(await loadGroups(path, undefined, flags));
  printProblems(problems);

  const embed = flags.embeddings === undefined ? undefined : await embedOf(flags.embeddings, flags);
  const search = createSearch(tools, embed);
  const rankings: Ranking[] = [];
  for (const [at, query] of queries.entries()) {
    // Embeddings are cached, so one request now avoids a request for each question.
    if (at % AHEAD === 0) await embed?.(queries.slice(at, at + AHEAD).map(truncateForEmbedding));
    const top = (await search(query)).slice(0, flags.top);
    rankings.push({
      query,
      tools: top.map(({ tool }) => tool.name),
      scores: top.map(({ score }) => Number(score.toFixed(2))),
    });
  }
  console.log(flags.json ? stringifyJson(rankings, 2) : rankings.map(describe).join("\n\n"));
  process.exitCode = hasError(problems) ? 1 : 0;
}

async function embedOf(name: string, flags: RankFlags): Promise<Embed> {
  const { keyFromFlags } = await import("../flags/read-flags");
  const { openEmbed } = await import("@/lib/server/providers/open-model");
  const model = { ...parseEmbeddingModel(name), baseUrl: flags.baseUrl };
  return openEmbed(model, keyFromFlags(flags, model));
}

function describe({ query, tools, scores }: Ranking): string {
  const lines = tools.map(
    (name, at) => `${paint("dim", (scores[at] ?? 0).toFixed(2).padStart(7))}  ${oneLine(name)}`,
  );
  return [paint("bold", oneLine(query)), ...lines].join("\n");
}
