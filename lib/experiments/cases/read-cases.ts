import type { Case, CasesRead } from "@/lib/domain/case";
import { expectedCallsIn } from "@/lib/domain/case-tools";
import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import type { SourceFile } from "@/lib/domain/source";
import type { ToolSpec } from "@/lib/domain/tool";
import { isSheet } from "@/lib/domain/workbooks";
import { unknownArgument } from "@/lib/schema/wanted-values";
import { InputError, withPlace } from "@/lib/utils/errors";
import { asText, isObject } from "@/lib/utils/json";
import { listed, plural } from "@/lib/utils/phrases";
import { bfclCase, isBfclAnswer, isBfclCase, unreadInBfclCase } from "./bfcl-case";
import { checkCase } from "./check-case";
import { checkIgnorable } from "./fields";
import { plainCase, unreadInPlainCase } from "./plain-case";
import { filesAt, filesNamedBy, isPromptfoo } from "./promptfoo/files";
import { readPromptfoo } from "./promptfoo/read-promptfoo";
import { delimiterOf, type Row, rowsOf } from "./rows";

type Options = {
  /** The tools that cases may name. Left out, names are not checked. */
  toolIds?: Set<string>;
  /** By tool id. An expected argument that a tool does not take gets a warning. */
  schemas?: Map<string, JsonObject>;
  /** Ids that other cases already have. */
  takenIds?: string[];
};

export function checksFor(tools: ToolSpec[]): Options {
  const schemas = new Map(tools.map(({ id, inputSchema }) => [id, inputSchema]));
  return { toolIds: new Set(schemas.keys()), schemas };
}

type Found = { rows: Pick<Row, "value" | "where" | "isBesideCases">[]; warnings: string[] };

function rowsInAll(files: SourceFile[], toolIds: string[]): Found {
  const ofPromptfoo = files.filter(isPromptfoo);
  // A configuration reads the files that it names itself.
  const named = new Set(
    ofPromptfoo.flatMap((file) => filesNamedBy(file).flatMap((path) => filesAt(path, file, files))),
  );
  const headless = files.filter(({ path, text }) => isSheet(path) && !delimiterOf(text));
  const parts = files.map((file): Found => {
    if (named.has(file)) return { rows: [], warnings: [] };
    if (ofPromptfoo.includes(file)) return readPromptfoo(file, files, toolIds);
    if (!headless.includes(file) || headless.length === files.length)
      return { rows: rowsOf(file), warnings: [] };
    const warning = `Left out ${file.path}, which has no columns for a question and a tool.`;
    return { rows: [], warnings: [warning] };
  });
  return {
    rows: parts.flatMap(({ rows }) => rows),
    warnings: parts.flatMap(({ warnings }) => warnings),
  };
}

/** The tool may be about to get the argument, as in a pull request, so this refuses no file. */
function argumentProblem(test: Case, schemas: Options["schemas"]): string | undefined {
  if (test.tools) return undefined;
  for (const { tool, arguments: wanted } of expectedCallsIn(test)) {
    const schema = schemas?.get(tool);
    const problem = wanted && schema && unknownArgument(wanted, schema);
    if (problem) return `A case expects an argument that \`${tool}\` does not take: ${problem}`;
  }
  return undefined;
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
export function readCases(
  files: SourceFile[],
  { toolIds, schemas, takenIds = [] }: Options = {},
): CasesRead {
  const { rows, warnings } = rowsInAll(files, [...(toolIds ?? [])]);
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
    throw new InputError([`There are no cases in ${named}.${hint}`, ...warnings].join(" "));
  }
  if (questions.length + takenIds.length > LIMITS.cases) {
    throw new InputError(
      `With ${named}, there are over ${plural(LIMITS.cases, "case")}, which is the limit.`,
    );
  }
  const giveId = createIdGiver(takenIds);
  const unfit = new Map<string, string>();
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
      const problem = argumentProblem(test, schemas);
      if (problem && !unfit.has(problem)) unfit.set(problem, `${where}: ${problem}`);
      return { ...test, id: giveId(test.id) };
    }),
  );
  return {
    cases,
    warnings: [...warnings, ...unfit.values()],
    ignoredFields: [...ignored].map(([name, where]) => ({ name, where })),
  };
}
