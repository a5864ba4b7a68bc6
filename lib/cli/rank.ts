import { InputError } from "@/lib/domain/input-error";
import { describeProblem } from "@/lib/domain/problems";
import { createRanker } from "@/lib/similarity/rank";
import { loadTools } from "./load-tools";
import { readText } from "./read-text";
import { oneLine, paint, plain } from "./terminal";

export type RankFlags = { queries: string; top: number; json?: boolean };

export async function rank(path: string, flags: RankFlags): Promise<void> {
  const queries = (await readText(flags.queries))
    .split(/\r\n?|\n/)
    .map((line) => line.trim())
    .filter(Boolean);
  if (queries.length === 0)
    throw new InputError(`${flags.queries} is empty. Give one question a line.`);
  const { tools, problems } = await loadTools(path);
  for (const problem of problems)
    console.error(plain(`${problem.severity}: ${describeProblem(problem)}`));
  if (tools.length === 0) throw new InputError(`${path} holds no tools to rank.`);

  const ranker = createRanker(tools);
  const rankings = queries.map((query) => {
    const top = ranker(query).slice(0, flags.top);
    return {
      query,
      tools: top.map(({ tool }) => tool.name),
      scores: top.map(({ score }) => Number(score.toFixed(2))),
    };
  });
  console.log(flags.json ? JSON.stringify(rankings, null, 2) : rankings.map(describe).join("\n\n"));
  process.exitCode = problems.some(({ severity }) => severity === "error") ? 1 : 0;
}

function describe({
  query,
  tools,
  scores,
}: {
  query: string;
  tools: string[];
  scores: number[];
}): string {
  const lines = tools.map(
    (name, at) => `${paint("dim", (scores[at] ?? 0).toFixed(2).padStart(7))}  ${oneLine(name)}`,
  );
  return [paint("bold", oneLine(query)), ...lines].join("\n");
}
