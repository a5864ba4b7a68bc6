import { Case, CaseTurn, type ExpectedCall } from "@/lib/domain/case";
import type { Json, JsonObject } from "@/lib/domain/json";
import { fieldOf, keyOf } from "@/lib/sources/documents/find-entries";
import { type EveryField, withoutUndefined } from "@/lib/utils/collections";
import { InputError, messageOf, withPlace } from "@/lib/utils/errors";
import { asText, isObject, parseJsonOrThrow } from "@/lib/utils/json";
import { toolsIn } from "./bfcl-case";
import { conversationOf } from "./conversation";
import { type CaseFields, checkIgnorable, fieldsOf, unreadNames } from "./fields";

const NO_CALL = /^(|none|\(none\)|no call|no tool|-|n\/a)$/i;

/** A table's cell holds a list or an object as JSON text. */
function unpacked(value: Json, field: string): Json {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    // A spreadsheet's autocorrect curls every quote that is typed.
    return parseJsonOrThrow(value.includes('"') ? value : value.replace(/[“”„]/g, '"'));
  } catch (error) {
    throw new InputError(`"${field}" is not valid JSON: ${messageOf(error)}.`);
  }
}

function itemsOf(value: Json, field: string): Json[] {
  const given = unpacked(value, field);
  if (typeof given !== "string") return [given].flat();
  return NO_CALL.test(given.trim()) ? [] : given.split(/[,;|\n]/).filter((name) => name.trim());
}

function argumentsOf(value: Json | undefined): Pick<ExpectedCall, "arguments"> {
  if (value === undefined || value === null) return {};
  const given = unpacked(value, "arguments");
  if (isObject(given)) return { arguments: given };
  throw new InputError(`"arguments" must be an object, such as {"city": "Oslo"}.`);
}

function resultsOf(value: Json): JsonObject {
  const given = unpacked(value, "results");
  if (isObject(given)) return given;
  throw new InputError(
    `"results" must be an object with a value for each tool, such as {"get_order": {"paid": true}}.`,
  );
}

function expectedCall(item: Json): ExpectedCall {
  if (typeof item === "string") return { tool: item.trim() };
  const call = isObject(item) ? item : {};
  const known = [keyOf(call, "tool", "name"), keyOf(call, "arguments", "args"), "accepted"];
  const tool = fieldOf(call, "tool", "name");
  const other = Object.keys(call).find((key) => call[key] !== null && !known.includes(key));
  if (typeof tool !== "string" || other !== undefined) {
    const fault = typeof tool === "string" ? `has "${other}"` : "names no tool";
    throw new InputError(
      `An expected call ${fault}. Write it as {"tool": "name", "arguments": {...}}.`,
    );
  }
  const accepted = isObject(call.accepted) ? Object.entries(call.accepted) : undefined;
  return {
    tool: tool.trim(),
    ...argumentsOf(fieldOf(call, "arguments", "args")),
    ...(accepted && {
      accepted: Object.fromEntries(accepted.map(([name, all]) => [name, [all].flat()])),
    }),
  };
}

function expectedCalls({ expect, arguments: beside }: CaseFields): ExpectedCall[] {
  if (expect === undefined) {
    throw new InputError(
      `The case has no "expect". List the calls, or give [] if no tool should be called.`,
    );
  }
  const calls = itemsOf(expect, "expect").map(expectedCall);
  const lists = beside === undefined ? [] : [unpacked(beside, "arguments")].flat();
  if (lists.length === 0 || asText(lists) === "[{}]") return calls;
  if (lists.length !== calls.length) {
    throw new InputError(
      `"arguments" needs one object for each expected tool, in a list if there are several.`,
    );
  }
  return calls.map((call, index) => ({ ...call, ...argumentsOf(lists[index]) }));
}

function isYes(value: Json, field: string): boolean {
  const text = asText(value).trim();
  if (/^(true|yes|y|1|x)$/i.test(text)) return true;
  if (/^(false|no|n|0|)$/i.test(text)) return false;
  throw new InputError(`"${field}" must be true or false, not "${text}".`);
}

function labellerOf(value: Json): Case["labelledBy"] {
  const found = Case.shape.labelledBy
    .unwrap()
    .options.find((each) => each === asText(value).trim().toLowerCase());
  if (found) return found;
  throw new InputError(`"labelledBy" must be user, model or dataset, not "${asText(value)}".`);
}

function namesIn(value: Json, field: string): string[] {
  return itemsOf(value, field).map((name) => asText(name).trim());
}

/** Under the name `tools` come either the case's own tools or just the names of those expected. */
function splitOwnTools({ tools, ...rest }: JsonObject): { row: JsonObject; ownTools?: Json[] } {
  if (Array.isArray(tools) && tools.some(isObject)) return { row: rest, ownTools: tools };
  return { row: tools === undefined ? rest : { ...rest, tools } };
}

function turnsIn({ turns, followUps }: CaseFields): JsonObject[] {
  const given = [turns, followUps].flatMap((list) => (list ? unpacked(list, "turns") : []));
  if (given.every(isObject)) return given;
  throw new InputError(`Write each turn as {"prompt": "...", "expect": [...]}.`);
}

export function unreadInPlainCase(given: JsonObject): string[] {
  return unreadNames(splitOwnTools(given).row);
}

function expectationsOf(fields: CaseFields): EveryField<Omit<CaseTurn, "prompt">> {
  const { ordered, allowed, forbidden, answer, rubric = "", results } = fields;
  const criteria = [rubric].flat();
  if (criteria.some(isObject)) throw new InputError(`"rubric" must be text.`);
  return {
    results: results === undefined ? undefined : resultsOf(results),
    expect: expectedCalls(fields),
    ordered: (ordered !== undefined && isYes(ordered, "ordered")) || undefined,
    allowed: allowed ? namesIn(allowed, "allowed") : undefined,
    forbidden: forbidden ? namesIn(forbidden, "forbidden") : undefined,
    answer: answer === undefined ? undefined : [unpacked(answer, "answer")].flat().map(asText),
    rubric: criteria.map(asText).join("\n").trim() || undefined,
  };
}

const TURN_FIELDS = new Set<string>([...CaseTurn.keyof().options, "arguments"]);

/** A turn has few fields, so any other is a mistake and not a note. */
function turnOf(given: JsonObject): CaseTurn {
  const fields = fieldsOf(given);
  const other = [
    ...unreadNames(given),
    ...Object.keys(fields).filter((field) => !TURN_FIELDS.has(field)),
  ][0];
  if (other !== undefined) {
    checkIgnorable(other, given[other]);
    throw new InputError(
      `A turn has no field "${other}". It takes ${[...TURN_FIELDS].join(", ")}.`,
    );
  }
  const { prompt = "" } = fields;
  if (typeof prompt === "object") throw new InputError(`"prompt" must be text.`);
  return withoutUndefined<EveryField<CaseTurn>>({
    prompt: prompt.toString(),
    ...expectationsOf(fields),
  });
}

/** A case with no question of its own starts with the first of its `turns`. */
function splitTurns(own: CaseFields): { fields: CaseFields; followUps: CaseTurn[] } {
  const startsWithTurn = own.turns !== undefined && (own.prompt ?? own.expect) === undefined;
  const turns = turnsIn(own).map((turn, at) =>
    withPlace(`Turn ${at + (startsWithTurn ? 1 : 2)}`, () => turnOf(turn)),
  );
  if (!startsWithTurn) return { fields: own, followUps: turns };
  const misplaced = Object.keys(own).find((field) => TURN_FIELDS.has(field) && field !== "results");
  if (misplaced) throw new InputError(`Put "${misplaced}" in the turn that it is about.`);
  const [first, ...followUps] = turns;
  const results = { ...(own.results && resultsOf(own.results)), ...first?.results };
  const fields = { ...own, ...first, ...(Object.keys(results).length > 0 && { results }) };
  return { fields: fields as CaseFields, followUps };
}

/** A case in our own form, as people type it. Its id is empty if it has none. */
export function plainCase(given: JsonObject): Case {
  const { row, ownTools } = splitOwnTools(given);
  const { fields, followUps } = splitTurns(fieldsOf(row));
  const { id = "", prompt, history = [], system } = fields;
  const { labelledBy, group, afterPrompt = [], firstStep } = fields;
  if (typeof prompt === "object") throw new InputError(`"prompt" must be text.`);
  const conversation = conversationOf(
    [unpacked(history, "history")].flat(),
    prompt?.toString(),
    [unpacked(afterPrompt, "afterPrompt")].flat(),
  );
  return withoutUndefined<EveryField<Case>>({
    id: asText(id),
    prompt: conversation.prompt,
    history: conversation.history,
    afterPrompt: conversation.afterPrompt,
    firstStep: (firstStep !== undefined && isYes(firstStep, "firstStep")) || undefined,
    system: system ? asText(system) : conversation.system,
    ...expectationsOf(fields),
    followUps: followUps.length > 0 ? followUps : undefined,
    labelledBy: labelledBy ? labellerOf(labelledBy) : undefined,
    group: group === undefined ? undefined : asText(group),
    tools: ownTools && toolsIn(ownTools),
  });
}
