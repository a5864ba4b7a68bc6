// How well the similarity score and the lint's rules predict a real model's confusions. See docs/matcher.md.
import type { ToolSpec } from "@/lib/domain/tool";
import { lint } from "@/lib/lint/lint";
import { createComparer } from "@/lib/similarity/confusable";
import { wordsOf } from "@/lib/similarity/words";
import { groupBy, memoized } from "@/lib/utils/collections";
import { noDatasets } from "@/test-support/datasets";
import { auc, aucInterval, scoredConfusions } from "@/test-support/tool-choice";
import { type Pair, readAnswers, readPairs } from "./confusions/pairs";
import { toolsets } from "./confusions/toolsets";

const file = process.env.BENCH_CONFUSIONS;
if (!file || noDatasets) {
  console.log("confusions: skipped, as BENCH_CONFUSIONS or WHETSTONE_DATASETS is not set");
  process.exit();
}

/** The baseline: the TF-IDF cosine of the words of names and descriptions, as scikit-learn computes it. */
const tfIdfAmong = memoized((tools: ToolSpec[]) => {
  const counts = tools.map((tool) => groupBy(wordsOf(`${tool.name} ${tool.description}`), String));
  const idf = (word: string): number =>
    1 + Math.log((1 + tools.length) / (1 + counts.filter((own) => own.has(word)).length));
  const dot = (a: number, b: number): number =>
    [...counts[a]].reduce(
      (sum, [word, uses]) =>
        sum + uses.length * (counts[b].get(word)?.length ?? 0) * idf(word) ** 2,
      0,
    );
  return (first: ToolSpec, second: ToolSpec): number => {
    const [a, b] = [tools.indexOf(first), tools.indexOf(second)];
    return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  };
});
const comparerOf = memoized((tools: ToolSpec[]) => createComparer(tools));
const scoreOf = ({ toolset, a, b }: Pair): number => comparerOf(toolset.tools)(a.id, b.id).score;
const share = (count: number, all: number): string =>
  `${count} of ${all} (${Math.round((100 * count) / all)}%)`;

const pairs = readPairs(file);
for (const isHeldOut of [false, true]) {
  const half = pairs.filter(({ toolset }) => toolset.isHeldOut === isHeldOut);
  console.log(isHeldOut ? "Held-out toolsets" : "Tuning toolsets");
  for (const least of [1, 2]) {
    const scored = (score: (pair: Pair) => number) =>
      half.map((pair) => ({ score: score(pair), confused: pair.confusions >= least }));
    const ours = scored(scoreOf);
    const tfIdf = auc(scored(({ toolset, a, b }) => tfIdfAmong(toolset.tools)(a, b)));
    const interval = aucInterval(ours).map((end) => end.toFixed(2));
    console.log(
      `  Confused at least ${least}×: ${share(ours.filter(({ confused }) => confused).length, half.length)}.`,
      `AUC ${auc(ours).toFixed(3)} (95%: ${interval.join(" to ")}), TF-IDF ${tfIdf.toFixed(3)}`,
    );
  }
  for (const [isMarked, some] of groupBy(half, (pair) => scoreOf(pair) >= 0.5)) {
    const confused = some.filter(({ confusions }) => confusions > 0).length;
    console.log(
      `  Score ${isMarked ? "from" : "below"} 0.5: ${share(confused, some.length)} confused`,
    );
  }
}
console.log(`BFCL's pairs: AUC ${auc(await scoredConfusions()).toFixed(3)}`);

const answers = readAnswers(file);
const outcomes: { rule: string; happened: boolean }[] = [];
for (const { id, tools } of toolsets()) {
  const own = answers.filter(({ toolset }) => toolset === id);
  const missed = (rule: string, name: string): void => {
    for (const { chosen } of own.filter(({ expected }) => expected === name))
      outcomes.push({ rule: `Questions missed: ${rule}`, happened: chosen !== name });
  };
  const mixedUp = (rule: string, names: string[]): void => {
    for (const { toolset, a, b, confusions } of pairs) {
      if (toolset.id === id && names.includes(a.name) && names.includes(b.name))
        outcomes.push({ rule: `Pairs confused: ${rule}`, happened: confusions > 0 });
    }
  };
  const names = tools.map(({ name }) => name);
  for (const name of names) missed("all", name);
  mixedUp("all", names);
  for (const { rule, harm, tools: about } of await lint({ tools, sources: [], off: [] })) {
    if (harm === "mix-up") mixedUp(rule, about);
    else if (/^(name|description)-/.test(rule)) for (const name of about) missed(rule, name);
  }
}
for (const [rule, some] of [...groupBy(outcomes, ({ rule }) => rule)].sort())
  console.log(`${rule}: ${share(some.filter(({ happened }) => happened).length, some.length)}`);
