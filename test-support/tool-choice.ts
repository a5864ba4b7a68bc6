import { createHash } from "node:crypto";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { createComparer } from "@/lib/similarity/confusable";
import { createSearch, type Embed, embeddingText } from "@/lib/similarity/embeddings";
import { seededRandom } from "@/lib/utils/random";
import { askMatcher, specOf } from "./ask-matcher";
import { readDataset, readDatasetLines } from "./datasets";

/** Settings are chosen on `tuning`; figures are reported on `held-out`. */
type Half = "tuning" | "held-out";
export type Question = { id: string; text: string; tools: ToolSpec[]; expected: string[] };

type BfclCase = {
  id: string;
  question: { role: string; content: string }[][];
  function: { name: string; description: string; parameters: JsonObject }[];
};

const ANSWERED = [
  "simple_python",
  "multiple",
  "parallel",
  "parallel_multiple",
  "live_simple",
  "live_multiple",
];
const BFCL_TYPES: Record<string, string> = { dict: "object", float: "number", tuple: "array" };

export function inHalf(questions: Question[], half: Half): Question[] {
  const isEven = (id: string) => createHash("sha256").update(id).digest().readUInt8(0) % 2 === 0;
  return questions.filter(({ id }) => isEven(id) === (half === "tuning"));
}

export function bfclQuestions(...categories: string[]): Question[] {
  return categories.flatMap((category) => {
    const file = `BFCL_v4_${category}.json`;
    const answers = ANSWERED.includes(category)
      ? readDatasetLines<{ id: string; ground_truth: object[] }>(`bfcl/possible_answer/${file}`)
      : [];
    return readDatasetLines<BfclCase>(`bfcl/${file}`).map((row) => ({
      id: row.id,
      text: row.question.flat().findLast(({ role }) => role === "user")?.content ?? "",
      tools: row.function.map(({ name, description, parameters }) =>
        specOf(name, description, asJsonSchema(parameters)),
      ),
      expected: answers.find(({ id }) => id === row.id)?.ground_truth.flatMap(Object.keys) ?? [],
    }));
  });
}

function asJsonSchema(parameters: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(parameters), (key, value: Json) =>
    key === "type" && typeof value === "string" ? (BFCL_TYPES[value] ?? value) : value,
  );
}

/** Every answered question, against the first definition of every name in the data set. */
export function pooledBfcl(): Question[] {
  const all = bfclQuestions(...ANSWERED, "irrelevance");
  const definitions = all.flatMap(({ tools }) => tools).reverse();
  const tools = [...new Map(definitions.map((tool) => [tool.name, tool])).values()];
  return all
    .filter(({ expected }) => expected.length > 0)
    .map((question) => ({ ...question, tools }));
}

export function metaToolQuestions(): Question[] {
  const listed: { name: string; description: string }[] = JSON.parse(
    readDataset("metatool/tools.json"),
  ).tools;
  const tools = listed.map(({ name, description }) => specOf(name, description));
  return readDatasetLines<{ query: string; tool: string }>("metatool/queries.jsonl").map(
    ({ query, tool }) => ({ id: query, text: query, tools, expected: [tool] }),
  );
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** For questions that share one list of tools. */
export async function recallAt10(questions: Question[], embed?: Embed): Promise<number> {
  const search = createSearch(questions[0]?.tools ?? [], embed);
  const recalls: number[] = [];
  for (const { text, expected } of questions) {
    const top = (await search(text)).slice(0, 10).map(({ tool }) => tool.name);
    recalls.push(mean([...new Set(expected)].map((name) => Number(top.includes(name)))));
  }
  return mean(recalls);
}

/** The share of questions on which the matcher calls every expected tool and no other. */
export async function rightToolRate(questions: Question[]): Promise<number> {
  const distinct = (names: string[]) => [...new Set(names)].sort().join();
  const verdicts = questions.map(async ({ text, tools, expected }) => {
    const { calls } = await askMatcher(tools, text);
    return Number(distinct(calls.map(([name]) => name)) === distinct(expected));
  });
  return mean(await Promise.all(verdicts));
}

type ScoredPair = { score: number; confused: boolean };

/** Each pair is scored among the tools that the models were offered with it. */
export function scoredConfusions(embed?: Embed): Promise<ScoredPair[]> {
  const questions = bfclQuestions("multiple", "live_multiple");
  type Row = { a: string; b: string; case: string; confused: number };
  const rows = readDatasetLines<Row>("model-outputs/confusion-pairs.jsonl");
  const scoring = rows.map(async (row) => {
    const tools = questions.find(({ id }) => id === row.case)?.tools ?? [];
    const embeddings = (await embed?.(tools.map(embeddingText)))?.map((vector) => [...vector]);
    if (![row.a, row.b].every((name) => tools.some(({ id }) => id === name))) {
      throw new Error(`${row.case} does not hold ${row.a} and ${row.b}.`);
    }
    const { score } = createComparer(tools, embeddings)(row.a, row.b);
    return { score, confused: row.confused > 0 };
  });
  return Promise.all(scoring);
}

/** The chance that a confused pair outscores one that was not. */
export function auc(pairs: ScoredPair[]): number {
  const others = pairs.filter(({ confused }) => !confused);
  return mean(
    pairs
      .filter(({ confused }) => confused)
      .map(({ score }) => mean(others.map((other) => (Math.sign(score - other.score) + 1) / 2))),
  );
}

/** The middle 95% of 2,000 resamples of the pairs. */
export function aucInterval(pairs: ScoredPair[]): number[] {
  const random = seededRandom(1);
  const resample = () => pairs.flatMap(() => pairs[Math.floor(random() * pairs.length)] ?? []);
  const values = Array.from({ length: 2000 }, () => auc(resample())).sort((a, b) => a - b);
  return values.filter((_, at) => at === 50 || at === 1949);
}
