import { groupByEach } from "@/lib/utils/collections";
import { stemOf } from "./words";

const CREATE = "create add new make generate";

/** Verbs that suit almost any tool. */
const GENERAL_ACTIONS = [
  "get fetch retrieve show view display read see give provide check",
  "search find look lookup locate discover explore browse query",
  "list show enumerate",
  "calculate compute estimate",
  CREATE,
];

const CHANGES = [
  CREATE,
  "update change edit modify set adjust",
  "delete remove erase drop clear",
  "cancel stop end terminate",
  "send notify notification email mail message",
  "buy purchase order shop",
  "book reserve reservation",
];

const ACTIONS = [
  ...GENERAL_ACTIONS,
  ...CHANGES,
  "start begin launch run execute",
  "recommend suggest recommendation advice",
  "summarize summary overview",
  "analyze analysis evaluate assess",
];

const NOUNS = [
  "information info details data",
  "price cost fare",
  "weather forecast temperature rain",
  "picture image photo",
  "movie film",
  "song music track",
  "car vehicle",
  "job career",
  "trip travel vacation",
  "hotel accommodation lodging",
  "house home property apartment",
  "website site webpage url",
  "document doc file",
  "customer client",
  "repository repo",
  "folder directory",
  "error bug issue problem",
];

const groupsOf = (lines: string[]): string[][] => lines.map((line) => line.split(" ").map(stemOf));

const actions = new Set(groupsOf(ACTIONS).flat());
const generalActions = new Set(groupsOf(GENERAL_ACTIONS).flat());
const changes = new Set(groupsOf(CHANGES).flat());
const groupsByStem = groupByEach(groupsOf([...new Set(ACTIONS), ...NOUNS]), (group) => group);

export const SYNONYM_STEMS = [...groupsByStem.keys()];

export function synonymsOf(stem: string): string[] {
  return (groupsByStem.get(stem) ?? []).flat().filter((other) => other !== stem);
}

export function isAction(stem: string): boolean {
  return actions.has(stem);
}

export function isGeneralAction(stem: string): boolean {
  return generalActions.has(stem);
}

export function isChange(stem: string): boolean {
  return changes.has(stem);
}
