import { code } from "@/lib/utils/phrases";
import { sentencesOf } from "../mentions";
import { eachTool, type LintRule } from "../rule";

const RETRIES =
  /\b(retry(?! (logic|policy|count))|try(ing)? (it |this )?again|call (it|this( tool)?) again)\b/i;
const TRANSIENT =
  /\b(fail|error|rate.?limit|429|5\d\d|time[ds]? ?out|unavailable|busy|temporar|later)/i;
/** A corrected call is the model's job, and a retry that the host makes is as it should be. */
const NOT_THE_SAME_CALL =
  /\b(with|using|different|another|correct\w*|fix\w*|(in)?valid|not|never|don't|automatic\w*|will)\b|^\s*retry (an?|the|all|failed)\b/i;

export const retryLeftToModel: LintRule = {
  id: "retry-left-to-model",
  harm: "waste",
  why: "A model cannot wait: it retries at once and pays for a whole step each time, or gives up, or repeats a write.",
  howToFix:
    "Throw the error with its status and let the host retry with backoff. Tell the model only the final failure.",
  check: eachTool(({ name, description, definition }) => {
    const sentence = sentencesOf(description).find(asksToRetry);
    if (sentence) {
      const message = `The description of ${code(name)} leaves retrying to the model: "${sentence.trim()}"`;
      return { severity: "warning", message };
    }
    const reply = definition?.replies.find(({ text }) => asksToRetry(text));
    if (!reply) return undefined;
    const message = `The handler of ${code(name)} leaves retrying to the model: "${reply.text.trim()}"`;
    // Such a reply is often meant for the person, whom the model tells.
    return { severity: "note", message, places: [reply.place] };
  }),
};

function asksToRetry(text: string): boolean {
  const at = text.search(RETRIES);
  if (at < 0 || !(TRANSIENT.test(text) || /please/i.test(text))) return false;
  // From a word or two before the verb, to catch "do not retry" but let "fails with 429" pass.
  const lead = text.slice(Math.max(0, at - 30), at).match(/([\w']+ ){0,2}$/)?.[0] ?? "";
  return (
    !NOT_THE_SAME_CALL.test(lead + text.slice(at)) && !/\b(invalid|not found|missing)\b/i.test(text)
  );
}
