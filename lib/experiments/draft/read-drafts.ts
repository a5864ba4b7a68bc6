import { parse } from "jsonc-parser";
import type { Case } from "@/lib/domain/case";
import { QUESTIONS_PER_BATCH } from "@/lib/domain/draft";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { inventedParameters } from "@/lib/schema/invented-parameters";
import { validate } from "@/lib/schema/validate";
import { wordsOf } from "@/lib/similarity/words";
import { asText, isContainer, isObject } from "@/lib/utils/json";
import { nearDuplicates } from "../optimize/paraphrases";
import type { Brief } from "./briefs";

const LONGEST_QUESTION = 500;
/** An object with one more level inside. Finding them singly survives a list that is cut off or has prose around it. */
const OBJECT = /\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}/g;
/** Small models sometimes write about the tools, or repeat the example. */
const OFF_TASK = /\b(?:this|these|the) tools?\b|what the user types|[{}]/i;
const LIST_MARK = /^\s*(?:[-*•]|\d+[.)])\s+/;

type Written = { prompt: string; given?: Json };
type NewCase = Omit<Case, "id">;

function writtenIn(value: Json | undefined): Written[] {
  if (Array.isArray(value))
    return value.flatMap((item) => (typeof item === "string" ? { prompt: item } : writtenIn(item)));
  if (!isObject(value)) return [];
  const prompt = value.message ?? value.prompt ?? value.question;
  return typeof prompt === "string"
    ? [{ prompt, given: value.arguments }]
    : Object.values(value).flatMap(writtenIn);
}

/** Small models answer with a plain list, whatever they are asked for. */
function readReply(reply: string): Written[] {
  const objects = (reply.match(OBJECT) ?? []).flatMap((text) => writtenIn(parse(text)));
  if (objects.length > 0) return objects;
  return reply
    .split("\n")
    .filter((line) => LIST_MARK.test(line) || /^\s*["“]|\?\s*$/.test(line))
    .map((line) => ({
      prompt: line.replace(LIST_MARK, "").replace(/^\s*["“](.*)["”],?\s*$/, "$1"),
    }));
}

/** Only those that fit the schema and that the question states. Any other would fail a model that is right. */
function checkedArguments({ inputSchema }: ToolSpec, { prompt, given }: Written): JsonObject {
  if (!isObject(given)) return {};
  const issues = [...validate(inputSchema, given), ...inventedParameters(inputSchema, given)];
  const said = ` ${wordsOf(prompt).join(" ")} `;
  return Object.fromEntries(
    Object.entries(given).filter(([name, value]) => {
      const words = wordsOf(asText(value));
      // Longer text, such as a message's body, has many right wordings.
      const isStated =
        value !== null &&
        !isContainer(value) &&
        words.length <= 3 &&
        said.includes(` ${words.join(" ")} `);
      return isStated && !issues.some(({ path }) => path === name);
    }),
  );
}

function isQuestion(prompt: string, tools: ToolSpec[]): boolean {
  const namesATool = tools.some(({ name }) => wordsOf(name).length > 1 && prompt.includes(name));
  return (
    wordsOf(prompt).length > 1 &&
    prompt.length <= LONGEST_QUESTION &&
    !OFF_TASK.test(prompt) &&
    !namesATool
  );
}

/** The usable cases in a reply. Those that name a tool, or repeat a `known` question, are dropped. */
export function readDrafts(
  reply: string,
  brief: Brief,
  tools: ToolSpec[],
  known: string[],
): NewCase[] {
  const written = readReply(reply)
    .map((each) => ({ ...each, prompt: each.prompt.trim() }))
    .filter(({ prompt }) => isQuestion(prompt, tools));
  const all = [...known, ...written.map(({ prompt }) => prompt)];
  const repeats = new Set([...nearDuplicates(all)].map(([, later]) => later - known.length));
  return written
    .filter((_, at) => !repeats.has(at))
    .slice(0, QUESTIONS_PER_BATCH)
    .map((each): NewCase => {
      const values = checkedArguments(brief.tool, each);
      const call = {
        tool: brief.tool.id,
        ...(Object.keys(values).length > 0 && { arguments: values }),
      };
      return {
        prompt: each.prompt,
        expect: brief.kind === "no-tool" ? [] : [call],
        ...(brief.rival && { forbidden: [brief.rival.id] }),
        labelledBy: "model",
      };
    });
}
