import { messageOf } from "@/lib/utils/errors";
import { BudgetError } from "../budget/budget";
import type { TextGenerator } from "../text-generator";
import { cut, toolLine } from "../tool-line";
import type { FailedQuestion, Lesson, Rewriter } from "./lessons";
import { readRewrite } from "./read-rewrite";

const MOST_QUESTIONS = 8;
const MOST_CONFUSED_TOOLS = 4;
const LONGEST_QUESTION = 300;
const LONGEST_REPLY = 1_500;

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [[title, ...lines.map((line) => `- ${line}`)].join("\n")] : [];
}

function mistakeLines(mistakes: FailedQuestion[], remark: (other: string) => string): string[] {
  return mistakes
    .slice(-MOST_QUESTIONS)
    .map(
      ({ test, other }) =>
        `"${cut(test.prompt, LONGEST_QUESTION)}" (${remark(other?.name ?? "no tool")})`,
    );
}

function promptFor({ tool, missed, stolen, returns }: Lesson): string {
  const confusedTools = new Set([...missed, ...stolen].flatMap(({ other }) => other ?? []));
  return [
    `An assistant picks tools by reading their descriptions, and it makes mistakes with this tool:\n${toolLine(tool)}`,
    ...(returns.length > 0 ? [`Its result includes: ${returns.join(", ")}`] : []),
    ...section(
      "It is confused with:",
      [...confusedTools].slice(0, MOST_CONFUSED_TOOLS).map(toolLine),
    ),
    ...section(
      `${tool.name} was right for these questions, and was missed:`,
      mistakeLines(missed, (other) => `it called ${other}`),
    ),
    ...section(
      `${tool.name} was called for these questions, and was wrong:`,
      mistakeLines(stolen, (other) => `${other} was needed`),
    ),
    `Write a better description of ${tool.name}, in two or three sentences: what it does, then "Use this when", and the kinds of question that it is for. Keep every fact of the old description, and invent nothing. Do not quote the questions or the names in them, and do not praise the tool. Reply with the description and nothing else.`,
  ].join("\n\n");
}

/** One tool a request, in plain text, which the smallest models can manage. */
export function createModelRewriter(write: TextGenerator): Rewriter {
  return async (lesson) => {
    const reply = await write(promptFor(lesson), LONGEST_REPLY).catch((error: unknown) => {
      if (error instanceof BudgetError) throw error;
      throw new Error(`The rewriter failed. ${messageOf(error)}`);
    });
    return readRewrite(reply, lesson);
  };
}
