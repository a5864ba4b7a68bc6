import { stringifyJson } from "@/lib/utils/json";
import { isEmptyResult } from "../empty-result";
import type { CallRow } from "../timeline/rows";
import { isRecorded, nameOf, succeeded } from "./call-facts";
import type { Check } from "./diagnosis";

const LOOKUP = /get|find|search|list|query|fetch|look|read|retriev/i;
/** The words below are English, so an answer in another language is not judged. */
const ENGLISH = /\b(?:the|is|are|was|were|has|have|your?|it|there)\b/i;
const ADMITS_NO_DATA =
  /n['’]t\b|\b(?:no|not|none|nothing|nobody|never|zero|0|empty|free|clear|unable|cannot|unfortunately|sorry|unavailable|without|unknown|missing|could you|can you)\b/i;

/** A tool that performs an action often returns nothing, which does not mean that data is missing. */
function isLookup({ start, end }: CallRow): boolean {
  return LOOKUP.test(start.name) || stringifyJson(end?.result).includes("[]");
}

export const answerFromNothing: Check = {
  kind: "answer-from-nothing",
  title: "Answer from nothing",
  find({ calls, reused, answer }) {
    const results = [...reused, ...calls].filter(succeeded);
    if (
      !answer ||
      !results.every((call) => isRecorded(call) && isEmptyResult(call.end?.result ?? null))
    )
      return [];
    const row = results.findLast(isLookup);
    if (!row || !ENGLISH.test(answer.text) || ADMITS_NO_DATA.test(answer.text)) return [];
    return [
      {
        row: calls.includes(row) ? row : answer,
        message: `${nameOf(row)} came back empty, and the answer does not seem to say so.`,
        advice:
          "Check the answer for made-up facts. Have the tool say in words that nothing matched, and the description what to do then.",
        heuristic: true,
        toolId: row.start.toolId,
      },
    ];
  },
};
