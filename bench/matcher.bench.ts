// How well and how fast tools are ranked, chosen and compared. Needs WHETSTONE_DATASETS.
import { confusablePairs } from "@/lib/similarity/confusable";
import { createRanker } from "@/lib/similarity/rank";
import { askMatcher } from "../test-support/ask-matcher";
import { noDatasets } from "../test-support/datasets";
import * as data from "../test-support/tool-choice";

if (noDatasets) {
  console.log("matcher: skipped, as WHETSTONE_DATASETS is not set");
  process.exit();
}

const measures = [
  ["Recall at 10, BFCL pooled", data.pooledBfcl(), data.recallAt10],
  ["Recall at 10, MetaTool", data.metaToolQuestions(), data.recallAt10],
  [
    "Right tool, multiple + live_multiple",
    data.bfclQuestions("multiple", "live_multiple"),
    data.rightToolRate,
  ],
  ["Declines, irrelevance", data.bfclQuestions("irrelevance"), data.rightToolRate],
  ["Right tools, parallel_multiple", data.bfclQuestions("parallel_multiple"), data.rightToolRate],
] as const;

const accuracy = [];
for (const [measure, questions, score] of measures) {
  const heldOut = data.inHalf(questions, "held-out");
  accuracy.push({
    measure,
    tuning: (await score(data.inHalf(questions, "tuning"))).toFixed(3),
    heldOut: (await score(heldOut)).toFixed(3),
    heldOutQuestions: heldOut.length,
  });
}
console.table(accuracy);

const pairs = await data.scoredConfusions();
const interval = data.aucInterval(pairs).map((bound) => bound.toFixed(2));
console.log(`Confusability: AUC ${data.auc(pairs).toFixed(3)}, 95% from ${interval.join(" to ")}`);

const pooled = data.pooledBfcl();
const pool = pooled[0]?.tools ?? [];
const texts = pooled.map(({ text }) => text);
/** New objects each time, so that nothing is cached. The pool repeats to make up the number. */
const toolsOf = (count: number) =>
  Array.from({ length: count }, (_, at) => ({
    ...structuredClone(pool[at % pool.length]),
    id: `tool${at}`,
  }));

async function cpuMs(work: () => unknown, times = 1): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return Number(((user + system) / 1000 / times).toPrecision(2));
}

const speed = [];
for (const count of [30, 1000, 5000]) {
  const [ranked, compared] = [toolsOf(count), toolsOf(count)];
  const index = await cpuMs(() => createRanker(ranked));
  const rank = createRanker(ranked);
  speed.push({
    tools: count,
    "index, ms": index,
    "rank, ms a question": await cpuMs(() => texts.map((text) => rank(text)[0]), texts.length),
    "matcher, ms a step": await cpuMs(async () => {
      for (const text of texts) await askMatcher(ranked, text);
    }, texts.length),
    "confusable pairs, ms": await cpuMs(() => confusablePairs(compared)),
  });
}
console.table(speed);
