import type { Json, JsonObject } from "@/lib/domain/json";
import { ToolOptions, type ToolSpec } from "@/lib/domain/tool";
import { type EveryField, withoutUndefined } from "@/lib/utils/collections";
import { isObject } from "@/lib/utils/json";
import { fieldOf, keyOf } from "./documents/find-entries";

export type ReadOptions = {
  options: EveryField<ToolOptions> & Pick<ToolSpec, "otherFields">;
  /** About a field whose value is of no use. `key` is as it is written. */
  warning?: { message: string; key: string };
};

/** What each option must be. Its name is matched in any letter case, with or without underscores. */
const EXPECTED: Record<keyof ToolOptions, string> = {
  inputExamples: "a list of objects",
  strict: "true or false",
  deferLoading: "true or false",
  cacheControl: '{ "type": "ephemeral" }, with an optional `ttl`',
};
const NAMES = Object.keys(EXPECTED) as (keyof ToolOptions)[];

/**
 * Lifts the fields that frameworks nest: the AI SDK's `providerOptions.PROVIDER`, the OpenAI Agents
 * SDK's `providerData` and LangChain's `extras`.
 */
function flattened({ providerOptions, providerData, extras, ...own }: JsonObject): JsonObject {
  const byProvider = isObject(providerOptions) ? Object.values(providerOptions) : [];
  return Object.assign({}, ...[...byProvider, providerData, extras].filter(isObject), own);
}

/** The AI SDK wraps each example as `{ input }`, and Anthropic does not. */
function unwrapped(examples: Json | undefined, key: string | undefined): Json | undefined {
  if (key !== "inputExamples" || !Array.isArray(examples)) return examples;
  const inputs = examples.map((example) => isObject(example) && example.input);
  return inputs.every(isObject) ? inputs : examples;
}

/** Reads the fields of a definition that are not its name, description, schemas or handler. */
export function readOptions(given: JsonObject): ReadOptions {
  const fields = flattened(given);
  let warning: ReadOptions["warning"];
  function read<Name extends keyof ToolOptions>(name: Name): ToolOptions[Name] {
    const key = keyOf(fields, name.toLowerCase());
    const written = fieldOf(fields, name.toLowerCase());
    const value = name === "inputExamples" ? unwrapped(written, key) : written;
    const parsed = ToolOptions.shape[name].safeParse(value);
    if (key !== undefined && !parsed.success)
      warning ??= { key, message: `\`${key}\` is left out, since it must be ${EXPECTED[name]}.` };
    return parsed.data as ToolOptions[Name];
  }
  const taken = NAMES.map((name) => keyOf(fields, name.toLowerCase()));
  const others = Object.entries(fields).filter(
    ([key, value]) => value !== null && !taken.includes(key),
  );
  const inputExamples = read("inputExamples");
  const options = withoutUndefined<ReadOptions["options"]>({
    inputExamples: inputExamples?.length ? inputExamples : undefined,
    strict: read("strict"),
    deferLoading: read("deferLoading"),
    cacheControl: read("cacheControl"),
    otherFields: others.length > 0 ? Object.fromEntries(others) : undefined,
  });
  return { options, warning };
}
