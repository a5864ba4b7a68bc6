// Candidates for a model that calls the wrong tool, or none, or one too many.

import type { Edit } from "@/lib/domain/edit";
import type { ToolSpec } from "@/lib/domain/tool";
import { code, listed } from "@/lib/utils/phrases";
import { isAboutChoice, type Mistake, toolsIn } from "../causes";
import { questionsOf, tellingWords } from "./questions";
import type { Evidence, Proposal, Rule } from "./rule";
import { describeSystem, describeTool, withSection } from "./sections";

const MOST_QUESTIONS = 8;
const MOST_WORDS = 8;
const MOST_TOOLS_TAUGHT = 30;

export function asProposal(title: string, edits: Edit[], mistakes: Mistake[]): Proposal[] {
  return edits.length > 0 && mistakes.length > 0 ? [{ title, edits, mistakes }] : [];
}

export function confusedIn({ mistakes, tools }: Evidence): {
  wrong: Mistake[];
  confused: ToolSpec[];
} {
  const wrong = mistakes.filter(isAboutChoice);
  return { wrong, confused: toolsIn(wrong, tools) };
}

/** A tool with examples takes calls from one without, so all get them unless they are many. */
export function toolsToTeach(tools: ToolSpec[], confused: ToolSpec[]): ToolSpec[] {
  return tools.length <= MOST_TOOLS_TAUGHT ? tools : confused;
}

/** Gives a tool's description its example questions, each followed by `ending`. */
export function withQuestions(tool: ToolSpec, evidence: Evidence, ending = ""): Edit[] {
  const questions = questionsOf(tool.id, evidence).slice(0, MOST_QUESTIONS);
  const lines = questions.map((question) => question + ending);
  return describeTool(tool, withSection(tool.description, "questions", lines));
}

export const exampleQuestions: Rule = {
  id: "example-questions",
  title: "Example questions in the descriptions",
  isCrossValidated: true,
  propose(evidence) {
    const { wrong, confused } = confusedIn(evidence);
    const edits = toolsToTeach(evidence.tools, confused).flatMap((tool) =>
      withQuestions(tool, evidence),
    );
    return asProposal("Add example questions to the descriptions", edits, wrong);
  },
};

export const toolGuide: Rule = {
  id: "tool-guide",
  title: "A guide to the tools in the system prompt",
  isCrossValidated: true,
  propose(evidence) {
    const { system, quotable, tools } = evidence;
    const { wrong, confused } = confusedIn(evidence);
    const lines = toolsToTeach(tools, confused).flatMap((tool) => {
      const words = tellingWords(tool.id, quotable).slice(0, MOST_WORDS);
      return words.length > 0 ? `For ${words.join(", ")}: call ${tool.name}.` : [];
    });
    const edits = describeSystem(system, withSection(system, "guide", lines));
    return asProposal("Say in the system prompt which words point to which tool", edits, wrong);
  },
};

export const greedyToolsLast: Rule = {
  id: "order",
  title: "The tools that take others' calls, last",
  changesCode: true,
  propose({ mistakes, tools }) {
    const wrong = mistakes.filter((each) => isAboutChoice(each) || each.kind === "needless");
    const greed = new Map<string, number>();
    const add = (id: string, count: number) => greed.set(id, (greed.get(id) ?? 0) + count);
    for (const mistake of wrong) {
      add(mistake.toolId, mistake.kind === "needless" ? 1 : -1);
      if (mistake.kind === "confused") add(mistake.calledId, 1);
    }
    const takes = ({ id }: ToolSpec): number => Math.max(0, greed.get(id) ?? 0);
    const order = tools.toSorted((a, b) => takes(a) - takes(b));
    if (order.every((tool, at) => tool === tools[at])) return [];
    const moved = listed(order.filter(takes).map(({ name }) => code(name)));
    const edit: Edit = { kind: "order", toolIds: order.map(({ id }) => id) };
    return asProposal(`List ${moved} last`, [edit], wrong);
  },
};

const POLICIES = {
  needless:
    "Only when the request needs what that tool does. Answer greetings and general questions yourself, and say so if no tool fits.",
  "no-call":
    "Whenever one fits the request. Do not answer from memory, and do not ask for details that are optional.",
};

export const callPolicy: Rule = {
  id: "call-policy",
  title: "When to call a tool, in the system prompt",
  propose({ mistakes, system }) {
    const wrong = mistakes.filter(
      ({ kind, test }) => kind === "no-call" || (kind === "needless" && test.expect.length === 0),
    );
    const lines = Object.entries(POLICIES)
      .filter(([kind]) => wrong.some((mistake) => mistake.kind === kind))
      .map(([, line]) => line);
    const edits = describeSystem(system, withSection(system, "policy", lines));
    return asProposal("Say in the system prompt when to call a tool", edits, wrong);
  },
};
