import { readObject } from "@/components/code/read-object";
import type { Case, ExpectedCall } from "@/lib/domain/case";
import type { EveryField } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import type { Result } from "@/lib/utils/result";

/** `json` is the arguments as typed or, for a call labelled as BFCL does, the accepted values. */
export type CallForm = { tool: string; json: string; isAccepted: boolean };

export function callForm({ tool, arguments: given, accepted }: ExpectedCall): CallForm {
  const value = accepted ?? given;
  return { tool, json: value ? stringifyJson(value) : "", isAccepted: accepted !== undefined };
}

export function readCall({ tool, json, isAccepted }: CallForm): Result<ExpectedCall> {
  if (json.trim() === "") return { ok: true, value: { tool } };
  const read = readObject(json);
  if (!read.ok) return read;
  if (!isAccepted) return { ok: true, value: { tool, arguments: read.value } };
  const lists = Object.entries(read.value).map(([name, values]) => [
    name,
    Array.isArray(values) ? values : [values],
  ]);
  return { ok: true, value: { tool, accepted: Object.fromEntries(lists) } };
}

/** Leaves out what is empty, so that stored and exported cases stay short. */
export function tidied(typed: Case): EveryField<Case> {
  const filled = <Item>(list?: Item[]): Item[] | undefined => (list?.length ? list : undefined);
  const isExpected = (id: string): boolean => typed.expect.some(({ tool }) => tool === id);
  return {
    id: typed.id,
    prompt: typed.prompt,
    system: typed.system,
    expect: typed.expect,
    labelledBy: typed.labelledBy,
    tools: typed.tools,
    history: filled(typed.history),
    afterPrompt: filled(typed.afterPrompt),
    results: Object.keys(typed.results ?? {}).length > 0 ? typed.results : undefined,
    firstStep: typed.firstStep || undefined,
    ordered: (typed.ordered && typed.expect.length > 1) || undefined,
    allowed: filled(typed.allowed?.filter((id) => !typed.forbidden?.includes(id))),
    forbidden: filled(typed.forbidden?.filter((id) => !isExpected(id))),
    answer: filled(typed.answer?.map((text) => text.trim()).filter(Boolean)),
    rubric: typed.rubric,
    followUps: typed.followUps,
    group: typed.group?.trim() || undefined,
  };
}
