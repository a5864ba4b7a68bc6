import type { Json, JsonObject } from "@/lib/domain/json";
import { LIMITS } from "@/lib/domain/limits";
import { withoutBom } from "@/lib/domain/pasted-text";
import { isDataFile, referenceIn } from "@/lib/domain/promptfoo";
import type { SourceFile } from "@/lib/domain/source";
import { fieldOf } from "@/lib/sources/documents/find-entries";
import { toolsOfProviders } from "@/lib/sources/documents/promptfoo-tools";
import { readDocument, readValue } from "@/lib/sources/documents/read-document";
import { getOrInsert, mapValues } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";
import { asText, isObject, parseJson, textAt, valueAt } from "@/lib/utils/json";
import { listed, plural } from "@/lib/utils/phrases";
import type { Row } from "../rows";
import { readAssertion } from "./assertion";
import { expectationOf } from "./expectation";
import { filesAt, pathIn, requireFilesAt, settingsOf, type Test, testsIn } from "./files";
import { LeftOut, render, renderAll } from "./template";

/** Each row is a case in our own form. */
type Converted = { rows: Pick<Row, "value" | "where">[]; warnings: string[] };

const QUESTION_NAMES = ["prompt", "question", "query", "input", "message", "task"];
const PLACES_NAMED = 3;
const STRICTER =
  'Here a call that a case does not expect fails it, where promptfoo would let it pass. List such tools under "allowed"';

/** A list of texts in a variable makes a test of each, with every value of the others. */
function expanded(vars: JsonObject): JsonObject[] {
  return Object.entries(vars).reduce<JsonObject[]>(
    (all, [name, value]) => {
      const values = Array.isArray(value) && typeof value[0] === "string" ? value : [value];
      if (all.length * values.length > LIMITS.cases)
        throw new InputError(
          `Its variables make over ${plural(LIMITS.cases, "case")}, which is the limit.`,
        );
      return all.flatMap((others) => values.map((each) => ({ ...others, [name]: each })));
    },
    [{}],
  );
}

/** A prompt is a question, or a list of messages as JSON or YAML. */
function questionOf(template: Json | undefined, vars: JsonObject): JsonObject {
  if (template === undefined) {
    const [only, second] = Object.values(vars);
    const prompt = second === undefined ? only : fieldOf(vars, ...QUESTION_NAMES);
    if (prompt === undefined)
      throw new LeftOut("have no prompt, and no variable that is the question");
    return { prompt: asText(prompt) };
  }
  const parsed = typeof template === "string" ? parseJson(template) : template;
  if (Array.isArray(parsed)) return { messages: renderAll(parsed, vars) };
  const text = render(asText(template), vars).trim();
  const messages = text.startsWith("- role:")
    ? readValue({ path: "The prompt", text })
    : parseJson(text);
  return Array.isArray(messages) ? { messages } : { prompt: text };
}

/** The tests of a configuration, or of a file that only lists them. `files` are those that it may name. */
export function readPromptfoo(
  config: SourceFile,
  files: SourceFile[],
  toolIds: string[],
): Converted {
  const settings = settingsOf(config);
  const notes = new Map<string, Set<string>>();
  const note = (what: string, where: string): void =>
    void getOrInsert(notes, what, () => new Set()).add(where);

  /** Code is never run, so its reference stays as it is. */
  function loaded(value: Json | undefined, path = referenceIn(value)): Json | undefined {
    if (path === undefined || !isDataFile(path)) return value;
    const [file] = requireFilesAt(path, config, files);
    if (!file) return value;
    const hasTemplate = /\{\{|\{%/.test(file.text) && /\.json$/i.test(path);
    return /\.(json|ya?ml)$/i.test(path) && !hasTemplate
      ? readValue(file)
      : withoutBom(file.text).trim();
  }

  function testsFrom({ value, where }: Test): Test[] {
    const path = pathIn(value);
    if (path && isDataFile(path)) return requireFilesAt(path, config, files).flatMap(testsIn);
    if (isObject(value) && value.path === undefined) return [{ value, where }];
    note("Left out tests that code or a remote data set would make", where);
    return [];
  }

  function assertionsIn(given: Json | undefined): JsonObject[] {
    return [loaded(given) ?? []].flat().flatMap((item): JsonObject[] => {
      if (!isObject(item))
        return referenceIn(item) && loaded(item) !== item ? assertionsIn(item) : [];
      const target =
        textAt(item, "$ref").startsWith("#/") &&
        valueAt(settings, ...textAt(item, "$ref").split("/").slice(1));
      if (isObject(target)) return [target];
      return item.type === "assert-set" && !item.threshold ? assertionsIn(item.assert) : [item];
    });
  }

  const prompts = [
    isObject(settings.prompts) ? Object.keys(settings.prompts) : (settings.prompts ?? []),
  ].flat();
  const written = isObject(prompts[0]) ? (prompts[0].raw ?? prompts[0].id) : prompts[0];
  const content = loaded(written, pathIn(written));
  // A text file may hold several prompts.
  const [template, ...others] = typeof content === "string" ? content.split(/^---$/m) : [content];
  if (referenceIn(template))
    throw new InputError(
      `The prompt of ${config.path} is made by code, which Whetstone does not run. Give the prompt as text.`,
    );
  if (prompts.length + others.length > 1) note("Only the first prompt is used", config.path);
  if (settings.scenarios) note("Left out the scenarios", config.path);

  const { provider, list } = toolsOfProviders({ tests: [], ...settings })?.[0] ?? {};
  const toolFile = referenceIn([list].flat()[0]);
  const offered = (toolFile ? filesAt(toolFile, config, files) : [config]).flatMap((file) =>
    readDocument(file, "").tools.map(({ name }) => name),
  );
  const tools = offered.length > 0 ? offered : toolIds;
  const defaults = loaded(settings.defaultTest);

  function convert(test: Json, vars: JsonObject, where: string): JsonObject {
    const skipsDefaults = valueAt(test, "options", "disableDefaultAsserts") === true;
    const assertions = [skipsDefaults ? undefined : defaults, test].flatMap((each) =>
      assertionsIn(valueAt(each, "assert")),
    );
    const transforms = [
      textAt(provider, "transform"),
      textAt(test, "options", "transform") || textAt(defaults, "options", "transform"),
    ].filter(Boolean);
    const read = assertions.map((assertion) => {
      const value = assertion.type === "javascript" ? assertion.value : loaded(assertion.value);
      return readAssertion(
        { ...assertion, value: renderAll(value ?? null, vars) },
        { transforms, tools },
      );
    });
    // promptfoo stops at a model's first reply, unless something runs the tools for it.
    const firstStep =
      provider !== undefined &&
      !valueAt(provider, "config", "functionToolCallbacks") &&
      !assertions.some((each) => textAt(each, "type").includes("trajectory:"));
    const asked = read.filter((each) => each !== undefined);
    const { turn, unused } = expectationOf(asked, { tools, firstStep });
    const question = questionOf(template, vars);
    for (const [at, each] of read.entries()) {
      const type = textAt(assertions[at], "type");
      // A call is always JSON.
      if (type === "is-json" && firstStep && turn.expect.length > 0) continue;
      if (!each || unused.includes(each))
        note(`Left out the check "${type}", which a case cannot hold as it is written`, where);
      else if (each.isLooser) note(STRICTER, where);
    }
    return { ...question, ...turn, ...(firstStep && { firstStep }) } as JsonObject;
  }

  const rows = testsIn(config)
    .flatMap(testsFrom)
    .flatMap(({ value: test, where }) => {
      const given = [defaults, test].map((each) =>
        loaded(valueAt(each, "vars"), pathIn(valueAt(each, "vars"))),
      );
      const all = mapValues(
        Object.assign({}, ...given.filter(isObject)) as JsonObject,
        (value) => loaded(value) ?? null,
      );
      const keepsLists = [defaults, test].some((each) =>
        valueAt(each, "options", "disableVarExpansion"),
      );
      return (keepsLists ? [all] : expanded(all)).flatMap((vars) => {
        try {
          if (Object.values(vars).some(referenceIn))
            throw new LeftOut("take a variable from code or from a file that is not text");
          return { value: convert(test, vars, where), where };
        } catch (error) {
          if (!(error instanceof LeftOut)) throw error;
          note(`Left out tests that ${error.message}`, where);
          return [];
        }
      });
    });
  const warnings = [...notes].map(
    ([what, places]) => `${what} (${listed([...places], "and", PLACES_NAMED)}).`,
  );
  return { rows, warnings };
}
