import type { Case } from "@/lib/domain/case";
import type { Json } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { SourceFile } from "@/lib/domain/source";
import { InputError, isInputError } from "@/lib/utils/errors";
import { asText, isObject } from "@/lib/utils/json";
import { listed, plural } from "@/lib/utils/phrases";
import { bfclCase, isBfclAnswer, isBfclCase } from "./bfcl-case";
import { checkCase } from "./check-case";
import { plainCase } from "./plain-case";
import { rowsOf } from "./rows";

type Options = {
  /** The tools that cases may name. Left out, names are not checked. */
  toolIds?: Set<string>;
  /** Ids that other cases already have. */
  takenIds?: string[];
};

/** Says where a user's mistake stands. */
export function withPlace<Value>(where: string, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw isInputError(error) ? new InputError(`${where}: ${error.message}`) : error;
  }
}

/** Gives out each wanted id once, and a numbered one when it is taken or empty. */
function createIdGiver(takenIds: string[]): (wanted: string) => string {
  const taken = new Set(takenIds);
  let count = taken.size;
  return (wanted) => {
    let id = wanted;
    while (id === "" || taken.has(id)) id = `${wanted || "case"}-${++count}`;
    taken.add(id);
    return id;
  };
}

/** Reads files of any kind that holds cases. BFCL's answer files go with their questions, in any order. */
export function readCases(files: SourceFile[], { toolIds, takenIds = [] }: Options = {}): Case[] {
  const rows = files.flatMap(rowsOf);
  const answers = new Map<string, Json>();
  for (const { value } of rows) {
    if (isBfclAnswer(value)) answers.set(asText(value.id ?? ""), value.ground_truth ?? null);
  }
  const questions = rows.filter(({ value }) => !isBfclAnswer(value));
  const named = listed(files.map(({ path }) => path));
  if (questions.length === 0) {
    const hint = answers.size > 0 ? " These are BFCL's answers: give its questions too." : "";
    throw new InputError(`There are no cases in ${named}.${hint}`);
  }
  if (questions.length + takenIds.length > LIMITS.cases) {
    throw new InputError(
      `With ${named}, there are over ${plural(LIMITS.cases, "case")}, which is the limit.`,
    );
  }
  const giveId = createIdGiver(takenIds);
  return questions.map(({ value, where }) =>
    withPlace(where, () => {
      if (!isObject(value)) {
        throw new InputError(
          `This is not a case, such as {"prompt": "...", "expect": [{"tool": "name"}]}.`,
        );
      }
      const test = isBfclCase(value) ? bfclCase(value, answers) : plainCase(value);
      checkCase(test, toolIds);
      return { ...test, id: giveId(test.id) };
    }),
  );
}
