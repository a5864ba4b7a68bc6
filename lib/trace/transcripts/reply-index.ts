import { hash } from "node:crypto";
import type { Json } from "@/lib/domain/json";
import { asText, canonicalJson, parseJson } from "@/lib/utils/json";
import type { SentConversation } from "./read-request";

/** Many conversations may be exactly alike so far. Any of them fits, so only the latest are compared. */
const MAX_COMPARED = 256;
const ENDING_LENGTH = 24;
/** Two conversations are unlikely to share a reply of this length by chance. */
const DISTINCT_TEXT_LENGTH = 200;

type Reply = { text: string; calls: { id: string; name: string; input?: Json }[] };

type ReplyContent = {
  /** Of the calls if there are any, and otherwise of the text. */
  contentHash: string;
  /** What remains when an agent repairs the arguments, or takes the reasoning out of the text. */
  outline: string;
  callIds: string[];
};

/** What a later request can recognise a reply by. */
export type ReplyMarks = ReplyContent & {
  /** The hash of the history that it answered. */
  historyHash: string;
  questionHash?: string;
  /** Stands for the model, the system prompt and the tools of the request that it answered. */
  setupKey?: string;
  /** Under which the provider stores it. */
  references: string[];
};

export const shortHash = (text: string): string => hash("sha1", text, "base64url");

export function contentOf({ text, calls }: Reply): ReplyContent {
  const words = text.replace(/\s+/g, "");
  const written = calls.map(({ name, input = "" }) => {
    const value = typeof input === "string" ? parseJson(input || "{}") : input;
    return name + (value === undefined ? asText(input) : canonicalJson(value));
  });
  return {
    contentHash: shortHash(written.join() || words),
    outline: shortHash(calls.map(({ name }) => name).join() || words.slice(-ENDING_LENGTH)),
    callIds: calls.map(({ id }) => id).filter(Boolean),
  };
}

export type ReplyIndex<Entry> = {
  add: (entry: Entry) => void;
  remove: (entry: Entry) => void;
  /** The reply that this request most likely goes on from. */
  find: (sent: SentConversation, setupKey?: string) => Entry | undefined;
};

const keysOf = (marks: ReplyMarks): Set<string> =>
  new Set([...marks.references, ...marks.callIds, marks.historyHash, marks.contentHash]);

function marksIn(sent: SentConversation): ReplyMarks {
  const content = contentOf(sent.reply ?? { text: "", calls: [] });
  return {
    ...content,
    callIds: [...content.callIds, ...sent.results.map(({ id }) => id).filter(Boolean)],
    historyHash: sent.hashBeforeReply,
    questionHash: sent.questionBeforeReply && shortHash(sent.questionBeforeReply),
    references: sent.references,
  };
}

/** How well a recorded reply fits the last reply in a request. Zero if it is another one. */
function scoreOf(known: ReplyMarks, wanted: ReplyMarks, sent: SentConversation): number {
  const shared = (field: "references" | "callIds"): number =>
    Number(known[field].some((id) => wanted[field].includes(id)));
  const same = (field: "historyHash" | "questionHash" | "contentHash" | "outline"): number =>
    Number(sent.reply !== undefined && known[field] === wanted[field]);
  const [stored, calls, history] = [shared("references"), shared("callIds"), same("historyHash")];
  const [content, question] = [same("contentHash"), same("questionHash")];
  // Where the history was trimmed or summarised, the reply alone must be enough to go by.
  const isDistinct =
    wanted.callIds.length > 0
      ? known.callIds.length === 0
      : sent.results.length > 0 ||
        wanted.questionHash === undefined ||
        (sent.reply?.text.length ?? 0) >= DISTINCT_TEXT_LENGTH;
  const fits =
    stored || calls || (history && same("outline")) || (content && (question || isDistinct));
  if (!fits) return 0;
  // Without call ids, only this tells apart two agents that got the same question and the same reply.
  const setup = Number(known.setupKey === wanted.setupKey);
  return 1 + 32 * stored + 16 * calls + 8 * content + 4 * history + 2 * question + setup;
}

/** Finds recorded replies by the history that a request shares with them, in time that does not grow with their number. */
export function createReplyIndex<
  Entry extends { marks: ReplyMarks; isContinued?: boolean },
>(): ReplyIndex<Entry> {
  const byKey = new Map<string, Entry[]>();

  return {
    add(entry) {
      for (const key of keysOf(entry.marks)) {
        if (!byKey.get(key)?.push(entry)) byKey.set(key, [entry]);
      }
    },

    remove(entry) {
      for (const key of keysOf(entry.marks)) {
        const entries = byKey.get(key) ?? [];
        const place = entries.indexOf(entry);
        if (place >= 0) entries.splice(place, 1);
        if (entries.length === 0) byKey.delete(key);
      }
    },

    find(sent, setupKey) {
      if (!sent.reply && sent.results.length + sent.references.length === 0) return undefined;
      const wanted = { ...marksIn(sent), setupKey };
      let best: { entry?: Entry; score: number } = { score: 0 };
      for (const key of keysOf(wanted)) {
        for (const entry of byKey.get(key)?.slice(-MAX_COMPARED).reverse() ?? []) {
          // A reply that already has a follow-up is the second choice: this is then a branch.
          const score = scoreOf(entry.marks, wanted, sent) - (entry.isContinued ? 0.5 : 0);
          if (score > best.score) best = { entry, score };
        }
      }
      return best.entry;
    },
  };
}
