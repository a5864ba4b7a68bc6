// Candidates that a model writes. Each request is for one text, in plain words, which the smallest models can manage.

import type { Edit } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";
import { describeWanted } from "@/lib/schema/wanted-text";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { cut, toolLine } from "../../tool-line";
import { type Mistake, toolsIn } from "../causes";
import { asProposal, confusedIn } from "./choice-rules";
import type { Evidence, Rule } from "./rule";
import { describeTool, ownText, withOwnText } from "./sections";
import { describeParameter, forEachTool, type Trouble, troublesByTool } from "./troubles";

/** For each of the two rules, in a round. */
export const MOST_REWRITES = 8;
const MOST_QUESTIONS = 8;
const MOST_RIVALS = 4;
const LONGEST_QUESTION = 300;

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [[title, ...lines.map((line) => `- ${line}`)].join("\n")] : [];
}

const lineOf = (tool: ToolSpec): string =>
  toolLine({ ...tool, description: ownText(tool.description) });
const quoted = ({ test }: Mistake): string => `"${cut(test.prompt, LONGEST_QUESTION)}"`;

function shownOf<Kind extends Mistake>(mistakes: Kind[], { quotable }: Evidence): Kind[] {
  return mistakes.filter(({ test }) => quotable.includes(test)).slice(0, MOST_QUESTIONS);
}

async function rewriteTool(tool: ToolSpec, wrong: Mistake[], evidence: Evidence): Promise<Edit[]> {
  const missed = shownOf(
    wrong.filter(({ toolId }) => toolId === tool.id),
    evidence,
  );
  const taken = shownOf(
    wrong.filter((each) => each.kind === "confused" && each.calledId === tool.id),
    evidence,
  );
  const shown = [...missed, ...taken];
  if (shown.length === 0) return [];
  const rivals = toolsIn(shown, evidence.tools).filter((other) => other !== tool);
  const prompt = [
    `An assistant picks tools by reading their descriptions, and it makes mistakes with this tool:\n${lineOf(tool)}`,
    ...section("It is confused with:", rivals.slice(0, MOST_RIVALS).map(lineOf)),
    ...section(`${tool.name} was right for these questions, and was missed:`, missed.map(quoted)),
    ...section(`${tool.name} was called for these questions, and was wrong:`, taken.map(quoted)),
    `Write a better description of ${tool.name}, in two or three sentences: what it does, then "Use this when", and the kinds of question that it is for. Keep every fact of the old description, and invent nothing. Do not quote the questions or the names in them, and do not praise the tool. Reply with the description and nothing else.`,
  ].join("\n\n");
  const text = await evidence.rewrite?.(
    prompt,
    tool.name,
    shown.map(({ test }) => test.prompt),
  );
  return text ? describeTool(tool, withOwnText(tool.description, text)) : [];
}

export const writtenDescriptions: Rule = {
  id: "written-descriptions",
  title: "Descriptions by the rewriter",
  quotes: true,
  async propose(evidence) {
    const { wrong, confused } = confusedIn(evidence);
    const edits: Edit[] = [];
    for (const tool of confused.slice(0, MOST_REWRITES)) {
      edits.push(...(await rewriteTool(tool, wrong, evidence)));
    }
    return asProposal(`Rewrite ${plural(edits.length, "description")}`, edits, wrong);
  },
};

async function rewriteParameter(trouble: Trouble, evidence: Evidence): Promise<Edit[]> {
  const { tool, parameter } = trouble;
  const shown = shownOf(trouble.mistakes, evidence);
  if (shown.length === 0) return [];
  const name = parameter.path.join(".");
  const lines = shown.map((mistake) => {
    const given =
      mistake.kind === "left-out" ? "left it out" : `wrote ${stringifyJson(mistake.given)}`;
    return `${quoted(mistake)}: it ${given}, and it should be ${describeWanted(mistake.wanted)}`;
  });
  const prompt = [
    `An assistant calls this tool, and gets its parameter ${name} wrong:\n${lineOf(tool)}`,
    `The parameter's description is: ${ownText(parameter.description) || "(none)"}`,
    ...section("The mistakes:", lines),
    `Write a better description of the parameter ${name}, in one or two sentences: what it is, when to set it, and its format. Keep every fact of the old description, and invent nothing. Reply with the description and nothing else.`,
  ].join("\n\n");
  const text = await evidence.rewrite?.(
    prompt,
    name,
    shown.map(({ test }) => test.prompt),
  );
  return text ? describeParameter(trouble, withOwnText(parameter.description, text)) : [];
}

export const writtenParameters: Rule = {
  id: "written-parameters",
  title: "Parameters' descriptions by the rewriter",
  quotes: true,
  async propose(evidence) {
    const troubled = troublesByTool(evidence);
    const worst = troubled
      .flatMap(([, troubles]) => troubles)
      .sort((a, b) => b.mistakes.length - a.mistakes.length);
    const written = new Map<Trouble, Edit[]>();
    for (const trouble of worst.slice(0, MOST_REWRITES)) {
      written.set(trouble, await rewriteParameter(trouble, evidence));
    }
    return forEachTool(
      troubled,
      (trouble) => written.get(trouble) ?? [],
      (names, tool) => `Rewrite the description of ${names} in ${tool}`,
    );
  },
};
