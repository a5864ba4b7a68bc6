// How well and how fast tools are ranked with an embedding model. See docs/shortlist.md.
import { parseEmbeddingModel } from "@/lib/models/embedding-model";
import { currentLocal, openEmbed } from "@/lib/server/providers/open-model";
import { createSearch, truncateForEmbedding } from "@/lib/similarity/embeddings";
import { noDatasets } from "../test-support/datasets";
import * as data from "../test-support/tool-choice";

const model = parseEmbeddingModel("local");
const { hasModel, hasRuntime } = await currentLocal().library.state(model.id);
if (noDatasets || !hasModel || !hasRuntime) {
  console.log("embeddings: skipped, as it needs WHETSTONE_DATASETS and the local embedding model");
  process.exit();
}
const embed = openEmbed(model, undefined);

const pooled = data.pooledBfcl();
const pool = pooled[0].tools;
const tools = Array.from({ length: 1000 }, (_, at) => ({ ...pool[at % pool.length], id: `${at}` }));
const search = createSearch(tools, embed);
const texts = pooled.map(({ text }) => text);

async function msEach(label: string, count: number, work: () => Promise<unknown>): Promise<void> {
  const [start, cpu] = [performance.now(), process.cpuUsage()];
  await work();
  const { user, system } = process.cpuUsage(cpu);
  const each = (ms: number): string => (ms / count).toFixed(2);
  const own = each((user + system) / 1000);
  console.log(`${label}: ${each(performance.now() - start)} ms, with ${own} ms of our own CPU`);
}

await search("Load the model and embed the tools.");
await msEach("Embedding a question", texts.length, () => embed(texts.map(truncateForEmbedding)));
await msEach("Ranking 1,000 tools for it", texts.length, async () => {
  for (const text of texts) await search(text);
});

for (const [name, questions] of [
  ["BFCL pooled", pooled],
  ["MetaTool", data.metaToolQuestions()],
] as const) {
  const heldOut = data.inHalf(questions, "held-out");
  await embed(heldOut.map(({ text }) => truncateForEmbedding(text)));
  const recall = await data.recallAt10(heldOut, embed);
  console.log(
    `Recall at 10, ${name}: ${recall.toFixed(3)} on ${heldOut.length} held-out questions`,
  );
}

const pairs = await data.scoredConfusions(embed);
console.log(`Confusability: AUC ${data.auc(pairs).toFixed(3)}`);
