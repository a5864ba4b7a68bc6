import { readFileSync } from "node:fs";
import { parse } from "yaml";
import type { ToolSpec } from "@/lib/domain/tool";
import { readDocument } from "@/lib/sources/documents/read-document";
import { groupBy } from "@/lib/utils/collections";
import { seededRandom, shuffled } from "@/lib/utils/random";
import { readDataset, readDatasetLines } from "@/test-support/datasets";
import { metaToolQuestions } from "@/test-support/tool-choice";

type Question = { text: string; tool: string };
export type Toolset = {
  id: string;
  /** The score is tuned on the others. Fixed before any answer was collected. */
  isHeldOut: boolean;
  tools: ToolSpec[];
  questions: Question[];
};

const METATOOL_SETS = 2;
const TOOLS_PER_METATOOL_SET = 13;
const QUESTIONS_PER_TOOL = 4;

const toolsIn = (path: string): ToolSpec[] =>
  readDocument({ path, text: readDataset(path) }, "main").tools;

function catalogueSets() {
  const written: Record<string, Record<string, string[]>> = parse(
    readFileSync("bench/confusions/questions.yaml", "utf8"),
    { schema: "failsafe" },
  );
  return Object.entries(written).map(([id, byTool]) => ({
    id,
    tools: toolsIn(`catalogues/${id.split("/")[0]}.json`).filter(({ name }) => name in byTool),
    questions: Object.entries(byTool).flatMap(([tool, texts]) =>
      texts.map((text) => ({ text, tool })),
    ),
  }));
}

function sampled(questions: Question[]): Question[] {
  const byTool = groupBy(shuffled(questions, seededRandom(1)), ({ tool }) => tool);
  return [...byTool.values()].flatMap((own) => own.slice(0, QUESTIONS_PER_TOOL));
}

function metaToolSets() {
  const all = metaToolQuestions();
  const questions = sampled(all.map(({ text, expected }) => ({ text, tool: expected[0] })));
  const asked = all[0].tools.filter(({ name }) => questions.some(({ tool }) => tool === name));
  const mixed = shuffled(asked, seededRandom(2));
  return Array.from({ length: METATOOL_SETS }, (_, set) => {
    const tools = mixed.slice(set * TOOLS_PER_METATOOL_SET, (set + 1) * TOOLS_PER_METATOOL_SET);
    const own = questions.filter(({ tool }) => tools.some(({ name }) => name === tool));
    return { id: `metatool/${set + 1}`, tools, questions: own };
  });
}

function travelSet() {
  type Row = { prompt: string; expect: { tool: string }[] };
  const questions = readDatasetLines<Row>("toolsets/travel/cases.jsonl")
    .filter(({ expect }) => expect.length === 1)
    .map(({ prompt, expect }) => ({ text: prompt, tool: expect[0].tool }));
  const tools = toolsIn("toolsets/travel/tools.json");
  return { id: "bfcl/travel", tools, questions: sampled(questions) };
}

/** Every second one is held out. Tools are shuffled, so that neighbours are no more alike than others. */
export function toolsets(): Toolset[] {
  return [...catalogueSets(), travelSet(), ...metaToolSets()].map((set, at) => ({
    ...set,
    isHeldOut: at % 2 === 1,
    tools: shuffled(set.tools, seededRandom(3, set.id)),
  }));
}
