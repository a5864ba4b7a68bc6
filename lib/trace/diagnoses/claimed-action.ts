import { wordsOf } from "@/lib/similarity/words";
import { asText } from "@/lib/utils/json";
import type { CallRow } from "../timeline/rows";
import { nameOf, seemsToRead, succeeded } from "./call-facts";
import type { Check, TurnContext } from "./diagnosis";

/** Verbs that claim an action, each with the words expected in the name of a tool that performs it. */
const ACTIONS = [
  [
    "sent|emailed|notified|messaged|forwarded|posted",
    "send email mail notify message forward post reply",
  ],
  [
    "booked|reserved|scheduled|ordered|placed|purchased",
    "book reserve schedule place purchase buy create",
  ],
  ["cancell?ed|deleted|removed", "cancel delete remove"],
  ["refunded|charged|paid|issued", "refund charge pay issue"],
  ["transferred|escalated", "transfer escalate handoff"],
  [
    "updated|changed|modified|rescheduled|upgraded|downgraded|reset",
    "update change modify edit reschedule set reset",
  ],
  ["created|submitted|filed|saved|uploaded|added", "create submit save upload add write"],
  ["completed|processed"],
].map(([said = "", done = ""]) => ({
  said,
  verb: new RegExp(`^(?:${said})$`, "i"),
  names: done ? done.split(" ") : undefined,
}));

const VERBS = ACTIONS.map(({ said }) => said).join("|");
const ADVERBS = "(?:(?:just|now|already|also|successfully|gone ahead and|went ahead and) )*";
const CLAIM = new RegExp(
  String.raw`\b(?:(I(?:['’]ve| have)?|we(?:['’]ve| have))|ha(?:s|ve) ${ADVERBS}been|(?:was|were)(?= successfully)) ${ADVERBS}(${VERBS})\b`,
  "i",
);
/** "It is booked" may describe what was so before. It is a claim only after a call that failed to do it. */
const STATE = new RegExp(
  String.raw`\b(?:(?:is|are|was|were|['’]s)(?: now)?|successfully) (${VERBS})\b(?! (?:on|in|by|at)\b)`,
  "i",
);
/** Before the verb, these words make the claim conditional or negative. */
const HEDGE =
  /n['’]t\b|\b(?:[Ii]f|[Oo]nce|[Ww]hen|[Aa]fter|[Uu]ntil|whether|[Nn]o|not|[Nn]othing|would|should|may|might|must|will)\b/;
/** Content that is written in the reply itself needs no tool. */
const IN_REPLY = /^(?!.*successfully).*\b(?:below|following|here|above|draft|summary)\b/i;
const MAX_QUOTE_LENGTH = 120;

/** Nothing if the claim may be true; otherwise the call that tried and failed, if one did. */
function evidenceAgainst(
  verb: string,
  isOwn: boolean,
  sentence: string,
  { timeline, before }: TurnContext,
): { failed?: CallRow } | undefined {
  const now = timeline.rows.filter((row) => row.kind === "call");
  const names = ACTIONS.find((action) => action.verb.test(verb))?.names;
  const fits = (call: CallRow): boolean =>
    !seemsToRead(call) && wordsOf(call.start.name).some((word) => names?.includes(word) ?? true);
  const tries = now.some(fits) ? now.filter(fits) : before.filter(fits).slice(-1);
  if (tries.some(succeeded)) return undefined;
  if (now.some(fits)) return { failed: tries.at(-1) };

  // "Completed" may also describe a search, unless the sentence names what an earlier call failed to do.
  const said = wordsOf(sentence);
  const isNamed = tries.some(({ start }) =>
    wordsOf(start.name).some((word) => said.includes(word)),
  );
  if (!names && !isNamed) return undefined;
  // A tool such as `run_sql` may have done anything, and a lookup may have reported what others did.
  const worked = [...before, ...now].filter(succeeded);
  const mayHaveActed = (tries.length > 0 ? now.filter(succeeded) : worked).some(
    (call) => !seemsToRead(call),
  );
  const stem = verb.toLowerCase().slice(0, 4);
  const wasTold =
    !isOwn &&
    worked.some(({ end }) =>
      asText(end?.result ?? "")
        .toLowerCase()
        .includes(stem),
    );
  return mayHaveActed || wasTold ? undefined : { failed: tries.at(-1) };
}

/** An error such as "Already cancelled" makes "It is cancelled" true. */
function contradictsState(failed: CallRow | undefined, verb: string): boolean {
  return (
    failed !== undefined &&
    !asText(failed.end?.result ?? "")
      .toLowerCase()
      .includes(verb.toLowerCase())
  );
}

export const claimedAction: Check = {
  kind: "claimed-action",
  title: "Claimed action",
  find(evidence) {
    const row = evidence.answer;
    if (!row || !(CLAIM.test(row.text) || STATE.test(row.text))) return [];
    for (const sentence of row.text.split(/(?<=[.!?])\s+|\n+/)) {
      const action = sentence.match(CLAIM);
      const claim = action ?? sentence.match(STATE);
      if (!claim || HEDGE.test(sentence.slice(0, claim.index)) || sentence.includes("?")) continue;
      const verb = claim.at(-1) ?? "";
      const found =
        !IN_REPLY.test(sentence) &&
        evidenceAgainst(verb, action?.[1] !== undefined, sentence, evidence);
      if (!found || (!action && !contradictsState(found.failed, verb))) continue;
      const quote =
        sentence.length > MAX_QUOTE_LENGTH ? `${sentence.slice(0, MAX_QUOTE_LENGTH)}…` : sentence;
      const why = found.failed
        ? `The call to ${nameOf(found.failed)} did not succeed.`
        : "No successful call seems to have done that.";
      return [
        {
          row,
          message: `The answer says “${quote.trim()}” ${why}`,
          advice:
            "Tell the model to report an action only after its tool has confirmed it, and make errors say that nothing was done.",
          heuristic: true,
          toolId: found.failed?.start.toolId,
        },
      ];
    }
    return [];
  },
};
