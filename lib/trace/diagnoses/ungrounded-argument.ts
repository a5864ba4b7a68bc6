import { keywordsOf, wordsOf } from "@/lib/similarity/words";
import { stringifyJson } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import { type ArgumentValue, squeezed, valuesIn } from "./argument-values";
import { nameOf, succeeded } from "./call-facts";
import type { QuietCheck } from "./diagnosis";

const ID_FIELD = /^(?:id|ids|uuid|sku|reference|ref|token|phone|account|iban|isbn)$/;
/** Of "order_number" and "tracking_code", but not of "number_of_rooms" or "zip_code". */
const NUMBERED =
  /^(?:order|account|invoice|ticket|tracking|booking|confirmation|card|phone|flight|serial)$/;
const NAME_FIELD =
  /^(?:(?:customer|user|client|recipient|contact|first|last|full)(?: name)?|username)$/;
/** The caller is meant to make these up. */
const FRESH_FIELD = /^(?:new|idempotency|request|correlation|trace|nonce)$/;
const EMAIL = /^[^\s@]+@[^\s@]+\.\w+$/;
const PREFIXED_NUMBER = /^[a-z]{1,5}[-_]\d{4,}$/i;
const LONGEST_VALUE = 80;

/**
 * The texts of which one must have been said, for a value that can only be copied. A date, an
 * amount or a search text may be worked out, and gives none.
 */
function tracesOf({ field, text }: ArgumentValue): string[] {
  const words = wordsOf(field);
  if (text.length > LONGEST_VALUE || words.some((word) => FRESH_FIELD.test(word))) return [];
  if (EMAIL.test(text)) return [text];
  const [last = "", before = ""] = words.toReversed();
  const isId =
    ID_FIELD.test(last) || (/^(?:numbers?|no|code)$/.test(last) && NUMBERED.test(before));
  if ((isId && /\d/.test(text) && !/^0+$/.test(text)) || PREFIXED_NUMBER.test(text)) {
    // A model may add the prefix that the schema asks for, or a phone's country code.
    return [text, ...(text.match(/\d{3,}/g) ?? []), text.replace(/\D/g, "").slice(-7)].filter(
      (trace) => trace === text || trace.length >= 3,
    );
  }
  return NAME_FIELD.test(words.join(" ")) ? keywordsOf(text) : [];
}

export const ungroundedArgument: QuietCheck = {
  kind: "ungrounded-argument",
  title: "Argument from nowhere",
  find({ calls, toolOf, wasToldBefore }) {
    const reported = new Set<string>();
    return calls.filter(succeeded).flatMap((row) => {
      const tool = toolOf(row);
      if (!tool) return [];
      const found = valuesIn(row.start.arguments).find((value) => {
        const traces = tracesOf(value).map(squeezed);
        if (traces.length === 0 || traces.some((trace) => wasToldBefore(row, trace))) return false;
        const definition = squeezed(stringifyJson([tool.description, tool.inputSchema]));
        return !traces.some((trace) => definition.includes(trace));
      });
      if (!found || reported.has(found.text)) return [];
      reported.add(found.text);
      return {
        row,
        message: `${nameOf(row)} got ${code(found.text)} as ${code(found.field)}, which is not in the conversation, a result, the schema or the system prompt.`,
        advice:
          "The model may have made it up. Say in the parameter's description where the value comes from, and to ask if it is missing.",
        heuristic: true,
        toolId: row.start.toolId,
      };
    });
  },
};
