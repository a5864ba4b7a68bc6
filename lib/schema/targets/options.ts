import type { Json, JsonObject } from "@/lib/domain/json";
import type { ToolOptions, ToolSpec } from "@/lib/domain/tool";
import { isObject } from "@/lib/utils/json";
import { validate } from "../validate";
import type { SchemaChange } from "./conversion-state";
import { TARGET_LABELS, type Target } from "./target";

/** The targets whose API has a field for each option. Gemini's strict mode is set for the whole request. */
const TAKEN_BY: Record<keyof ToolOptions, RegExp> = {
  inputExamples: /^anthropic/,
  strict: /^(openai|anthropic|gemini)/,
  deferLoading: /^(openai-responses|anthropic)/,
  cacheControl: /^anthropic/,
};

const NOT_TAKEN: Record<keyof ToolOptions, string> = {
  inputExamples: "has no field for input examples, so the model does not see them",
  strict: "has no strict mode for a tool",
  deferLoading: "has no tool search, so the tool is not deferred",
  cacheControl: "takes no cache mark",
};

export const OPTION_WORDS: Record<keyof ToolOptions, string> = {
  inputExamples: "input examples",
  strict: "strict mode",
  deferLoading: "deferred loading",
  cacheControl: "a cache mark",
};
export const OPTIONS = Object.keys(OPTION_WORDS) as (keyof ToolOptions)[];

export const takesOption = (target: Target, option: keyof ToolOptions): boolean =>
  TAKEN_BY[option].test(target);

/** Whether a change is to one of the tool's own fields, and not to its schema. */
export const isFieldChange = ({ keyword }: SchemaChange): boolean =>
  keyword === "otherFields" || Object.hasOwn(TAKEN_BY, keyword);

function withAliases(value: Json, aliases: Map<string, string>): Json {
  if (Array.isArray(value)) return value.map((item) => withAliases(item, aliases));
  if (!isObject(value) || aliases.size === 0) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [
      aliases.get(key) ?? key,
      withAliases(item, aliases),
    ]),
  );
}

/** Each example that the tool's own schema refuses, with its first fault. Examples count from 1. */
export function invalidExamples({
  inputExamples = [],
  inputSchema,
}: ToolSpec): { example: JsonObject; position: number; fault: string }[] {
  return inputExamples.flatMap((example, index) => {
    const [issue] = validate(inputSchema, example);
    return issue ? { example, position: index + 1, fault: issue.message } : [];
  });
}

/** The options that a target is sent, and a change for each field of the tool that it is not. */
export function convertOptions(
  tool: ToolSpec,
  target: Target,
  aliases: Map<string, string>,
): { options: ToolOptions; changes: SchemaChange[] } {
  const changes: SchemaChange[] = [];
  const lose = (keyword: string, message: string): undefined =>
    void changes.push({ path: "", kind: "lost", keyword, message });
  function taken<Option extends keyof ToolOptions>(option: Option): ToolOptions[Option] {
    if (!tool[option]) return undefined;
    if (takesOption(target, option)) return tool[option];
    return lose(option, `${TARGET_LABELS[target]} ${NOT_TAKEN[option]}.`);
  }

  const examples = taken("inputExamples");
  const invalid = examples ? invalidExamples(tool) : [];
  for (const { position, fault } of invalid) {
    lose("inputExamples", `Example ${position} is left out, since it fails the schema: ${fault}`);
  }
  const valid = (examples ?? [])
    .filter((each) => !invalid.some(({ example }) => example === each))
    .map((example) => withAliases(example, aliases) as JsonObject);
  const strict = taken("strict");
  const deferLoading = taken("deferLoading");
  const mark = taken("cacheControl");
  const cacheControl =
    mark && deferLoading
      ? lose("cacheControl", "The cache mark is left out, since a deferred tool may have none.")
      : mark;
  for (const key of Object.keys(tool.otherFields ?? {})) {
    lose("otherFields", `Whetstone does not send \`${key}\`.`);
  }
  const inputExamples = valid.length > 0 ? valid : undefined;
  return { options: { inputExamples, strict, deferLoading, cacheControl }, changes };
}
