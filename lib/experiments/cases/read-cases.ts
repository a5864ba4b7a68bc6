import type { CasesRead } from "@/lib/domain/case";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { SourceFile } from "@/lib/domain/source";
import { InputError, withPlace } from "@/lib/utils/errors";
import { asText, isObject } from "@/lib/utils/json";
import { listed, plural } from "@/lib/utils/phrases";
import { bfclCase, isBfclAnswer, isBfclCase, unreadInBfclCase } from "./bfcl-case";
import { checkCase } from "./check-case";
import { checkIgnorable } from "./fields";
import { plainCase, unreadInPlainCase } from "./plain-case";
import { rowsOf } from "./rows";

type Options = {
  /** The tools that cases may name. Left out, names are not checked. */
  toolIds?: Set<string>;
  /** Ids that other cases already have. */
  takenIds?: string[];
};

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
export function readCases(
  files: SourceFile[],
  { toolIds, takenIds = [] }: Options = {},
): CasesRead {
  const rows = files.flatMap(rowsOf);
  const answers = new Map<string, Json>();
  for (const { value } of rows) {
    if (isBfclAnswer(value)) answers.set(asText(value.id ?? ""), value.ground_truth ?? null);
  }
  const questions = rows.filter(
    ({ value, isBesideCases }) => !isBesideCases && !isBfclAnswer(value),
  );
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
  const ignored = new Map<string, string>();
  function ignore(names: string[], row: JsonObject, where: string): void {
    for (const name of names) {
      checkIgnorable(name, row[name]);
      if (!ignored.has(name)) ignored.set(name, where);
    }
  }

  for (const { value, where, isBesideCases } of rows) {
    if (isBesideCases && isObject(value))
      withPlace(where, () => ignore(Object.keys(value), value, where));
  }
  const cases = questions.map(({ value, where }) =>
    withPlace(where, () => {
      if (!isObject(value)) {
        throw new InputError(
          `This is not a case, such as {"prompt": "...", "expect": [{"tool": "name"}]}.`,
        );
      }
      const isBfcl = isBfclCase(value);
      ignore(isBfcl ? unreadInBfclCase(value) : unreadInPlainCase(value), value, where);
      const test = isBfcl ? bfclCase(value, answers) : plainCase(value);
      checkCase(test, toolIds);
      return { ...test, id: giveId(test.id) };
    }),
  );
  return {
    cases,
    warnings: [],
    ignoredFields: [...ignored].map(([name, where]) => ({ name, where })),
  };
}
