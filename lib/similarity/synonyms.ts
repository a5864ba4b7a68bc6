import { stemOf } from "./words";

/** Verbs that suit almost any tool. */
const GENERAL_ACTIONS = [
  "get fetch retrieve show view display read see give provide check",
  "search find look lookup locate discover explore browse query",
  "list show enumerate",
  "create add new make generate",
  "calculate compute estimate",
];

const ACTIONS = [
  ...GENERAL_ACTIONS,
  "update change edit modify set adjust",
  "delete remove erase drop clear",
  "cancel stop end terminate",
  "start begin launch run execute",
  "send notify notification email mail message",
  "buy purchase order shop",
  "book reserve reservation",
  "recommend suggest recommendation advice",
  "summarize summary overview",
  "analyze analysis evaluate assess",
];

const THINGS = [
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
const synonyms = new Map<string, string[]>();
for (const group of groupsOf([...ACTIONS, ...THINGS])) {
  for (const stem of group) {
    synonyms.set(stem, [...(synonyms.get(stem) ?? []), ...group.filter((other) => other !== stem)]);
  }
}

export function synonymsOf(stem: string): string[] {
  return synonyms.get(stem) ?? [];
}

export function isAction(stem: string): boolean {
  return actions.has(stem);
}

export function isGeneralAction(stem: string): boolean {
  return generalActions.has(stem);
}
