import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { groupBy } from "@/lib/utils/collections";
import { asText } from "@/lib/utils/json";
import { candidatesFor, type ValueMatch } from "./candidates";
import { vocabularyOf } from "./fit";
import { mentionsIn } from "./mentions";
import type { MatcherTurn } from "./read-turn";
import { recall } from "./recall";
import { type Slot, slotsOf } from "./slots";

type FilledArguments = {
  /** One set for each call. There are several if the text lists values for a single-valued parameter. */
  sets: JsonObject[];
  /** Required parameters that are left out because no value was found. */
  missing: string[];
  /** How many parameters the text itself gives. */
  stated: number;
  /** The text gives a confident value for every required parameter. */
  isComplete: boolean;
};

const HIGH_SCORE = 1;
const MEDIUM_SCORE = 0.6;
const MAX_MENTIONS = 100;
const BETWEEN_ITEMS = /^(?:,|,? (?:and|&)(?: in| for| of)?) [$€£#]?$/;
const REFERS_BACK =
  /\b(?:it|its|they|them|their|same|that (?:one|customer|user|account))\b|^\s*(?:and|what about|how about)\b/i;

/** Looks for values in `text`, then in the rest of the question, then in the earlier conversation. */
export function fillArguments(tool: ToolSpec, text: string, turn: MatcherTurn): FilledArguments {
  const slots = slotsOf(tool);
  const found = assign(tool, text);
  const around = text === turn.question ? found : assign(tool, turn.question);
  const values = new Map<Slot, Json[]>();
  for (const slot of slots) {
    const mayRecall =
      slot.required || (REFERS_BACK.test(text) && (slot.kind === "name" || slot.kind === "id"));
    const stated = found.get(slot) ?? fromOtherClause(around.get(slot));
    const isGuess = !stated || stated[0]?.kind === "phrase";
    const recalled =
      mayRecall && (!stated || (isGuess && REFERS_BACK.test(text)))
        ? fromHistory(slot, tool, turn)
        : undefined;
    const chosen =
      recalled ??
      stated?.map(({ value }) => value) ??
      (slot.required ? fallbackValue(slot, text) : undefined);
    if (chosen) values.set(slot, chosen);
  }
  const required = slots.filter((slot) => slot.required);
  const isConfident = (slot: Slot): boolean => (found.get(slot)?.[0]?.score ?? 0) >= MEDIUM_SCORE;
  return {
    sets: argumentSets(values),
    missing: required.filter((slot) => !values.has(slot)).map(({ path }) => path.join(".")),
    stated: found.size,
    isComplete: slots.some(isConfident) && required.every(isConfident),
  };
}

/** A name may come from another clause. An id may only if it clearly matches this parameter. */
function fromOtherClause(candidates: ValueMatch[] = []): ValueMatch[] | undefined {
  const [first] = candidates;
  if (!first) return undefined;
  const { slot, score } = first;
  const carries = slot.kind === "id" ? score >= HIGH_SCORE : slot.required || slot.kind === "name";
  return carries ? candidates : undefined;
}

/** Assigns each entity to the slot that it matches best, then adds the other items of its list. */
function assign(tool: ToolSpec, text: string): Map<Slot, ValueMatch[]> {
  const mentions = mentionsIn(text, vocabularyOf(tool).all);
  const candidates = candidatesFor(slotsOf(tool), text, mentions.slice(0, MAX_MENTIONS));
  const priority = ({ slot, score }: ValueMatch): number => score + (slot.required ? 0.5 : 0);
  const taken: ValueMatch[] = [];
  const isFree = ({ start, end }: ValueMatch): boolean =>
    taken.every((other) => other.end <= start || end <= other.start);
  for (const candidate of candidates.toSorted(
    (a, b) => priority(b) - priority(a) || a.start - b.start,
  )) {
    const isWanted = candidate.slot.required || candidate.score >= HIGH_SCORE;
    if (isWanted && isFree(candidate) && !taken.some(({ slot }) => slot === candidate.slot))
      taken.push(candidate);
  }
  const assigned = new Map<Slot, ValueMatch[]>();
  for (const chosen of [...taken]) {
    const peers = candidates
      .filter(
        (other) =>
          other === chosen ||
          (other.slot === chosen.slot && other.kind === chosen.kind && isFree(other)),
      )
      .sort((a, b) => a.start - b.start);
    const list = listAround(chosen, peers, text);
    taken.push(...list);
    assigned.set(chosen.slot, list);
  }
  splitPath(assigned, slotsOf(tool));
  return assigned;
}

/** `acme/site` fills two adjacent slots, such as an owner and a repository, if one of them is empty. */
function splitPath(assigned: Map<Slot, ValueMatch[]>, slots: Slot[]): void {
  const names = slots.filter(({ kind, required }) => kind === "name" && required);
  names.forEach((outer, at) => {
    const inner = names[at + 1];
    if (!inner || assigned.has(outer) === assigned.has(inner)) return;
    const [found] = assigned.get(outer) ?? assigned.get(inner) ?? [];
    const [, first, second] = /^([^/]+)\/([^/]+)$/.exec(String(found?.value)) ?? [];
    if (found?.kind !== "code" || !first || !second) return;
    assigned.set(outer, [{ ...found, slot: outer, value: first }]);
    assigned.set(inner, [{ ...found, slot: inner, value: second }]);
  });
}

function listAround(chosen: ValueMatch, peers: ValueMatch[], text: string): ValueMatch[] {
  const lists: ValueMatch[][] = [];
  for (const peer of peers) {
    const list = lists.at(-1);
    const last = list?.at(-1);
    if (list && last && BETWEEN_ITEMS.test(text.slice(last.end, peer.start))) list.push(peer);
    else lists.push([peer]);
  }
  const list = lists.find((items) => items.includes(chosen)) ?? [chosen];
  const isLoose = chosen.kind === "phrase" && !chosen.slot.isList;
  return isLoose && list.some(({ value }) => asText(value).includes(" ")) ? [chosen] : list;
}

function fromHistory(slot: Slot, tool: ToolSpec, turn: MatcherTurn): Json[] | undefined {
  if (slot.kind === "prose") return undefined;
  const value = recall(slot, [...turn.steps.flat().reverse(), ...turn.earlier]);
  if (value !== undefined) return [value].flat();
  const [lastQuestion = ""] = turn.earlierQuestions;
  const said = assign(tool, lastQuestion).get(slot);
  return said?.[0]?.kind === "phrase" ? undefined : said?.map((candidate) => candidate.value);
}

function fallbackValue({ kind, choices, default: preset }: Slot, text: string): Json[] | undefined {
  if (preset !== undefined) return [preset].flat();
  if (choices.length === 1) return choices;
  if (kind === "boolean") return [false];
  return kind === "query" || kind === "prose" ? [text.trim()] : undefined;
}

/** Lists for several parameters are paired by position: "2 and 3 tickets for Oslo and Lima". */
function argumentSets(values: Map<Slot, Json[]>): JsonObject[] {
  const entries = [...values];
  const count = Math.max(1, ...entries.map(([slot, items]) => (slot.isList ? 1 : items.length)));
  const pick = ({ isList }: Slot, items: Json[], at: number): Json =>
    isList ? items : (items[at] ?? items[0] ?? null);
  return Array.from({ length: count }, (_, at) =>
    nest(entries.map(([slot, items]) => [slot.path, pick(slot, items, at)])),
  );
}

function nest(entries: [string[], Json][]): JsonObject {
  const groups = [...groupBy(entries, ([[key = ""]]) => key)];
  return Object.fromEntries(
    groups.map(([key, group]) => {
      const leaf = group.find(([path]) => path.length === 1);
      return [key, leaf ? leaf[1] : nest(group.map(([path, value]) => [path.slice(1), value]))];
    }),
  );
}
