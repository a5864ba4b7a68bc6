// What the optimizer gains on held-out cases, with the matcher and no LLM. The data sets need WHETSTONE_DATASETS.
import { mean } from "simple-statistics";
import { BUILTIN_MODEL, newProject } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import { readConfig } from "@/lib/server/config";
import { readExample } from "@/lib/server/projects/examples";
import { createWhetstone } from "@/lib/server/whetstone";
import { seededRandom, shuffled } from "@/lib/utils/random";
import { noDatasets } from "../test-support/datasets";
import { bfclQuestions, metaToolQuestions, type Question } from "../test-support/tool-choice";
import { scratch } from "./support/scratch";

const TOOLS = 40;
const QUESTIONS_A_TOOL = 20;
const FEWEST_A_TOOL = 5;

/** A seeded draw of tools with their questions. A vague tool keeps three words of its description. */
function drawn(questions: Question[], seed: number, isVague: boolean): Project {
  const byTool = new Map<string, Question[]>();
  for (const question of shuffled(questions, seededRandom(seed))) {
    const [name = ""] = question.expected;
    byTool.set(name, [...(byTool.get(name) ?? []), question].slice(0, QUESTIONS_A_TOOL));
  }
  const enough = [...byTool].filter(([, asked]) => asked.length >= FEWEST_A_TOOL);
  const chosen = shuffled(enough, seededRandom(seed, "tools")).slice(0, TOOLS);
  const tools = chosen.map(([name, [first]]) => {
    const { description = "", inputSchema } = first?.tools.find((tool) => tool.name === name) ?? {};
    return {
      name,
      inputSchema,
      description: description.split(" ", isVague ? 3 : undefined).join(" "),
    };
  });
  return newProject({
    name: "Drawn",
    sources: [
      { kind: "files", id: "tools", files: [{ path: "tools.json", text: JSON.stringify(tools) }] },
    ],
    cases: chosen.flatMap(([tool, asked]) =>
      asked.map(({ text }, at) => ({ id: `${tool}-${at}`, prompt: text, expect: [{ tool }] })),
    ),
  });
}

const desk = await readExample("support-desk");
const sets: [string, number, (seed: number) => Project][] = [["Support desk", 10, () => desk]];
if (noDatasets)
  console.log("optimizer: the data sets are skipped, as WHETSTONE_DATASETS is not set");
else {
  for (const [name, questions] of [
    ["MetaTool", metaToolQuestions()],
    ["BFCL", bfclQuestions("live_multiple")],
  ] as const) {
    sets.push(
      [name, 3, (seed) => drawn(questions, seed, false)],
      [`${name}, vague`, 3, (seed) => drawn(questions, seed, true)],
    );
  }
}

const folder = scratch();
const { api, projects, close } = await createWhetstone(
  readConfig({}, { WHETSTONE_DATA_DIR: folder }),
);
for (const [name, seeds, projectFor] of sets) {
  const rows = [];
  for (let seed = 1; seed <= seeds; seed++) {
    const { id } = await projects.create(projectFor(seed));
    const { optimizationId } = await api.optimizer.start({
      projectId: id,
      plan: { rewriter: BUILTIN_MODEL, seed },
    });
    const {
      comparison,
      experimentId = "",
      parts,
    } = (await api.optimizer.finished({ id: optimizationId })) ?? {};
    const before =
      (await api.experiments.view({ id: experimentId }))?.results.arms[0]?.firstTry.rate ?? 0;
    rows.push({
      before,
      gain: comparison?.gain ?? 0,
      verdict: comparison?.verdict ?? "none",
      heldOut: parts?.heldOut,
    });
  }
  const [before, gain] = [
    mean(rows.map((row) => row.before)),
    mean(rows.map((row) => row.gain)),
  ].map((share) => (share * 100).toFixed(1));
  console.log(
    `${name}: from ${before}%, ${gain} points. ${rows.map((row) => `${row.verdict} on ${row.heldOut}`).join(", ")}`,
  );
}
await close();
