// A toolset that the optimizer's rules were not written for: BFCL's most asked tools outside `travel`.
import type { Case } from "@/lib/domain/case";
import type { Json } from "@/lib/domain/json";
import { validate } from "@/lib/schema/validate";
import { groupBy } from "@/lib/utils/collections";
import { readDataset, readDatasetLines } from "../../test-support/datasets";
import { bfclQuestions } from "../../test-support/tool-choice";

const TOOLS = 14;
type Answer = { id: string; ground_truth: Record<string, Record<string, Json[]>>[] };

export function assistantTools(): { tools: object[]; cases: Case[] } {
  const taken = JSON.parse(readDataset("toolsets/travel/tools.json")).tools.map(({ name }) => name);
  const answers = readDatasetLines<Answer>("bfcl/possible_answer/BFCL_v4_live_multiple.json");
  const byTool = [...groupBy(bfclQuestions("live_multiple"), ({ expected }) => expected[0] ?? "")]
    .filter(([name]) => !taken.includes(name))
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, TOOLS);
  const tools = byTool.map(([name, [first]]) => {
    const { description, inputSchema } = first.tools.find((tool) => tool.name === name);
    return { name: name.replaceAll(".", "_"), description, inputSchema };
  });
  const cases = byTool.flatMap(([name, questions], at) =>
    questions.map(({ id, text }): Case => {
      const { name: tool, inputSchema } = tools[at];
      const accepted = answers.find((answer) => answer.id === id).ground_truth[0][name];
      // Only arguments with one right value, which fits the definition that is offered.
      const stated = Object.entries(accepted).flatMap(([parameter, [value, ...others]]) => {
        const schema = inputSchema.properties[parameter];
        const fits =
          schema &&
          value !== "" &&
          typeof value !== "object" &&
          validate(schema, value).length === 0;
        return fits && others.length === 0 ? [[parameter, value]] : [];
      });
      return { id, prompt: text, expect: [{ tool, arguments: Object.fromEntries(stated) }] };
    }),
  );
  return { tools, cases };
}
