import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { asText } from "@/lib/utils/json";
import { type Candidate, candidatesFor } from "./candidates";
import { vocabularyOf } from "./fit";
import { mentionsIn } from "./mentions";
import type { Turn } from "./read-turn";
import { recall } from "./recall";
import { type Slot, slotsOf } from "./slots";

type Filled = {
  /** Several, where the text lists values for a parameter that takes one. */
  sets: JsonObject[];
  /** Required parameters that are left out for want of a value. */
  missing: string[];
  /** How many parameters the text itself gives. */
  stated: number;
  /** The text gives every required parameter, and none is a guess at loose words. */
  isWhole: boolean;
};

const SURE = 1;
const FIRM = 0.6;
const MOST_MENTIONS = 100;
const BETWEEN_ITEMS = /^(?:,|,? (?:and|&)(?: in| for| of)?) [$€£#]?$/;
const POINTS_BACK =
  /\b(?:it|its|they|them|their|same|that (?:one|customer|user|account))\b|^\s*(?:and|what about|how about)\b/i;

/** Values come from `text`, else from the rest of the question, else from what was said before. */
export function fillArguments(tool: ToolSpec, text: string, turn: Turn): Filled {
  const slots = slotsOf(tool);
  const found = assign(tool, text);
  const around = text === turn.question ? found : assign(tool, turn.question);
  const values = new Map<Slot, Json[]>();
  for (const slot of slots) {
    const mayRecall =
      slot.required || (POINTS_BACK.test(text) && (slot.kind === "name" || slot.kind === "id"));
    const stated = found.get(slot) ?? borrowed(around.get(slot));
    const isGuess = !stated || stated[0]?.kind === "phrase";
    const recalled =
      mayRecall && (!stated || (isGuess && POINTS_BACK.test(text)))
        ? remembered(slot, tool, turn)
        : undefined;
    const chosen =
      recalled ??
      stated?.map(({ value }) => value) ??
      (slot.required ? lastResort(slot, text) : undefined);
    if (chosen) values.set(slot, chosen);
  }
  const required = slots.filter((slot) => slot.required);
  const firm = (slot: Slot): boolean => (found.get(slot)?.[0]?.score ?? 0) >= FIRM;
  return {
    sets: argumentSets(values),
    missing: required.filter((slot) => !values.has(slot)).map(({ path }) => path.join(".")),
    stated: found.size,
    isWhole: slots.some(firm) && required.every(firm),
  };
}

/** A name carries over from another clause; an id does only where it is plainly of this sort. */
function borrowed(candidates: Candidate[] = []): Candidate[] | undefined {
  const [first] = candidates;
  if (!first) return undefined;
  const { slot, score } = first;
  const carries = slot.kind === "id" ? score >= SURE : slot.required || slot.kind === "name";
  return carries ? candidates : undefined;
}

/** Gives each stretch of text to the slot that it suits best, then adds the items listed with it. */
function assign(tool: ToolSpec, text: string): Map<Slot, Candidate[]> {
  const mentions = mentionsIn(text, vocabularyOf(tool).all);
  const candidates = candidatesFor(slotsOf(tool), text, mentions.slice(0, MOST_MENTIONS));
  const priority = ({ slot, score }: Candidate): number => score + (slot.required ? 0.5 : 0);
  const taken: Candidate[] = [];
  const isFree = ({ start, end }: Candidate): boolean =>
    taken.every((other) => other.end <= start || end <= other.start);
  for (const candidate of candidates.toSorted(
    (a, b) => priority(b) - priority(a) || a.start - b.start,
  )) {
    const isWanted = candidate.slot.required || candidate.score >= SURE;
    if (isWanted && isFree(candidate) && !taken.some(({ slot }) => slot === candidate.slot))
      taken.push(candidate);
  }
  const assigned = new Map<Slot, Candidate[]>();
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

/** `acme/site` fills two neighbouring names, such as an owner and a repository, if one would go without. */
function splitPath(assigned: Map<Slot, Candidate[]>, slots: Slot[]): void {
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

function listAround(chosen: Candidate, peers: Candidate[], text: string): Candidate[] {
  const lists: Candidate[][] = [];
  for (const peer of peers) {
    const list = lists.at(-1);
    const last = list?.at(-1);
    if (list && last && BETWEEN_ITEMS.test(text.slice(last.end, peer.start))) list.push(peer);
    else lists.push([peer]);
  }
  const list = lists.find((items) => items.includes(chosen)) ?? [chosen];
  return chosen.kind === "phrase" &&
    !chosen.slot.isList &&
    list.some(({ value }) => asText(value).includes(" "))
    ? [chosen]
    : list;
}

function remembered(slot: Slot, tool: ToolSpec, turn: Turn): Json[] | undefined {
  if (slot.kind === "prose") return undefined;
  const value = recall(slot, [...turn.steps.flat().reverse(), ...turn.earlier]);
  if (value !== undefined) return [value].flat();
  const [lastQuestion = ""] = turn.earlierQuestions;
  const said = assign(tool, lastQuestion).get(slot);
  return said?.[0]?.kind === "phrase" ? undefined : said?.map((candidate) => candidate.value);
}

function lastResort({ kind, choices, default: preset }: Slot, text: string): Json[] | undefined {
  if (preset !== undefined) return [preset].flat();
  if (choices.length === 1) return choices;
  if (kind === "boolean") return [false];
  return kind === "query" || kind === "prose" ? [text.trim()] : undefined;
}

/** Lists for several parameters run side by side: "2 and 3 tickets for Oslo and Lima". */
function argumentSets(values: Map<Slot, Json[]>): JsonObject[] {
  const count = Math.max(
    1,
    ...[...values].map(([slot, items]) => (slot.isList ? 1 : items.length)),
  );
  return Array.from({ length: count }, (_, at) =>
    nest(
      [...values].map(([{ path, isList }, items]) => [
        path,
        isList ? items : (items[at] ?? items[0] ?? null),
      ]),
    ),
  );
}

function nest(entries: [string[], Json][]): JsonObject {
  const keys = new Set(entries.flatMap(([path]) => path.slice(0, 1)));
  return Object.fromEntries(
    [...keys].map((key) => {
      const inner = entries
        .filter(([path]) => path[0] === key)
        .map(([path, value]): [string[], Json] => [path.slice(1), value]);
      const leaf = inner.find(([path]) => path.length === 0);
      return [key, leaf ? leaf[1] : nest(inner)];
    }),
  );
}
