import { readObject } from "@/components/code/read-object";
import type { Case, CaseTurn, ExpectedCall } from "@/lib/domain/case";
import type { ToolSpec } from "@/lib/domain/tool";
import { matcherProblem, unknownArgument } from "@/lib/schema/wanted-values";
import type { EveryField } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";

export type CaseTool = Pick<ToolSpec, "id" | "name" | "inputSchema">;

/** `json` is the arguments as typed or, for a call labelled as BFCL does, the accepted values. */
export type CallForm = { tool: string; json: string; isAccepted: boolean };

/** A turn while it is edited, with its JSON as typed. */
export type TurnForm = Omit<CaseTurn, "expect" | "results"> & {
  calls: CallForm[];
  resultsJson: string;
};

export function callForm({ tool, arguments: given, accepted }: ExpectedCall): CallForm {
  const value = accepted ?? given;
  return { tool, json: value ? stringifyJson(value) : "", isAccepted: accepted !== undefined };
}

export function turnForm({ expect, results, ...turn }: CaseTurn): TurnForm {
  const resultsJson = results ? stringifyJson(results, 2) : "";
  return { ...turn, calls: expect.map(callForm), resultsJson };
}

export function readCall(
  { tool, json, isAccepted }: CallForm,
  tools: CaseTool[],
): Result<ExpectedCall> {
  if (json.trim() === "") return { ok: true, value: { tool } };
  const read = readObject(json);
  if (!read.ok) return read;
  if (isAccepted) {
    const lists = Object.entries(read.value).map(([name, values]) => [name, [values].flat()]);
    return { ok: true, value: { tool, accepted: Object.fromEntries(lists) } };
  }
  const schema = tools.find(({ id }) => id === tool)?.inputSchema;
  const error = matcherProblem(read.value) ?? (schema && unknownArgument(read.value, schema));
  return error ? { ok: false, error } : { ok: true, value: { tool, arguments: read.value } };
}

export const readResults = ({ resultsJson }: TurnForm): ReturnType<typeof readObject> =>
  readObject(resultsJson.trim() || "{}");

const filled = <Item>(list?: Item[]): Item[] | undefined => (list?.length ? list : undefined);

/**
 * Gives nothing if a field has a mistake, which that field shows. Leaves out what is empty, so that
 * stored and exported cases stay short.
 */
export function readTurn(typed: TurnForm, tools: CaseTool[]): EveryField<CaseTurn> | undefined {
  const expect = typed.calls.flatMap((call) => {
    const read = readCall(call, tools);
    return read.ok ? [read.value] : [];
  });
  const results = readResults(typed);
  if (expect.length < typed.calls.length || !results.ok) return undefined;
  const isExpected = (id: string): boolean => expect.some(({ tool }) => tool === id);
  return {
    prompt: typed.prompt,
    expect,
    results: Object.keys(results.value).length > 0 ? results.value : undefined,
    ordered: (typed.ordered && expect.length > 1) || undefined,
    allowed: filled(typed.allowed?.filter((id) => !typed.forbidden?.includes(id))),
    forbidden: filled(typed.forbidden?.filter((id) => !isExpected(id))),
    answer: filled(typed.answer?.map((text) => text.trim()).filter(Boolean)),
    rubric: typed.rubric?.trim() || undefined,
  };
}

export function withTurns(
  typed: Case,
  first: EveryField<CaseTurn>,
  followUps: CaseTurn[],
): EveryField<Case> {
  return {
    id: typed.id,
    ...first,
    followUps: filled(followUps),
    system: typed.system,
    labelledBy: typed.labelledBy,
    tools: typed.tools,
    history: filled(typed.history),
    afterPrompt: filled(typed.afterPrompt),
    firstStep: typed.firstStep || undefined,
    group: typed.group?.trim() || undefined,
  };
}
