import { expectedCallsIn } from "@/lib/domain/case-tools";
import type { Edit } from "@/lib/domain/edit";
import type { Json } from "@/lib/domain/json";
import { isLiteral } from "@/lib/domain/matchers";
import type { ToolSpec } from "@/lib/domain/tool";
import { parameterAt } from "@/lib/schema/constraints";
import type { Parameter } from "@/lib/schema/parameters";
import { groupBy } from "@/lib/utils/collections";
import { atPath } from "@/lib/utils/json";
import { code, listed } from "@/lib/utils/phrases";
import { type ArgumentMistake, isAboutArgument } from "../causes";
import type { Evidence, Proposal } from "./rule";

/** A parameter that the model got wrong. */
export type Trouble = {
  tool: ToolSpec;
  parameter: Parameter;
  mistakes: ArgumentMistake[];
  /** Its value in every case that states one exactly. */
  wanted: Json[];
  /** What the other cases want of it. A change to its schema must not refuse what these accept. */
  matchers: Json[];
};

export function troublesByTool({ tools, mistakes, cases }: Evidence): [ToolSpec, Trouble[]][] {
  const byTool = groupBy(mistakes.filter(isAboutArgument), ({ toolId }) => toolId);
  const expected = groupBy(cases.flatMap(expectedCallsIn), ({ tool }) => tool);
  return tools.flatMap((tool): [ToolSpec, Trouble[]][] => {
    const byName = groupBy(byTool.get(tool.id) ?? [], ({ parameter }) => parameter);
    const troubles = [...byName].flatMap(([name, own]) => {
      const parameter = parameterAt(tool.inputSchema, [name]);
      const stated = (expected.get(tool.id) ?? [])
        .map((call) => atPath(call.arguments, [name]))
        .filter((value) => value !== undefined);
      const wanted = stated.filter(isLiteral);
      const matchers = stated.filter((value) => !isLiteral(value));
      return parameter ? { tool, parameter, mistakes: own, wanted, matchers } : [];
    });
    return troubles.length > 0 ? [[tool, troubles]] : [];
  });
}

/** One proposal for each tool, since a call often has two arguments wrong and passes only with both. */
export function forEachTool(
  troubled: [ToolSpec, Trouble[]][],
  editsFor: (trouble: Trouble) => Edit[],
  titleOf: (names: string, tool: string, edits: Edit[]) => string,
): Proposal[] {
  return troubled.flatMap(([tool, troubles]) => {
    const mended = troubles
      .map((trouble) => ({ ...trouble, edits: editsFor(trouble) }))
      .filter(({ edits }) => edits.length > 0);
    if (mended.length === 0) return [];
    const edits = mended.flatMap((each) => each.edits);
    const names = listed(mended.map(({ parameter }) => code(parameter.path.join("."))));
    const title = titleOf(names, code(tool.name), edits);
    return { title, edits, mistakes: mended.flatMap((each) => each.mistakes), toolId: tool.id };
  });
}

export function describeParameter({ tool, parameter }: Trouble, text: string): Edit[] {
  const { path, description: was } = parameter;
  return text === was ? [] : [{ kind: "describe-parameter", toolId: tool.id, path, was, text }];
}
