// promptfoo's files: which one is a configuration or a list of tests, and the others that it names.

import Papa from "papaparse";
import type { Json, JsonObject } from "@/lib/domain/json";
import { withoutBom } from "@/lib/domain/pasted-text";
import { isDataFile, referenceIn } from "@/lib/domain/promptfoo";
import type { SourceFile } from "@/lib/domain/source";
import { baseNameOf, joinPaths, parentOf } from "@/lib/sources/folder/folder";
import { InputError } from "@/lib/utils/errors";
import { isContainer, isObject } from "@/lib/utils/json";
import { fieldNamed } from "../fields";
import { documentRows, normalized } from "../rows";

/** A test as its file has it. `where` is the file and line. */
export type Test = { value: Json; where: string };

const OWN_WORDS = /\b(vars|asserts?|prompts|__expected\d*)["']?\s*[:,\n]/;
const EXPECTED_COLUMN = /^__expected\d*$/;
const SHORT_ASSERTION = /^((?:not-)?(?:trajectory:)?[a-z][\w-]*)(?:\(([\d.]+)\))?(?::([\s\S]*))?$/;
const SHORT_TYPES: Record<string, string> = {
  fn: "javascript",
  eval: "javascript",
  grade: "llm-rubric",
};

const isTable = ({ path }: SourceFile): boolean => /\.csv$/i.test(path);

function isTest(value: Json): boolean {
  if (!isObject(value) || (value.vars ?? value.assert) === undefined) return false;
  return !Object.keys(value).some((name) => ["prompt", "expect"].includes(fieldNamed(name) ?? ""));
}

/** A configuration's fields, without its tests. Empty for a file that only lists tests. */
export function settingsOf(file: SourceFile): JsonObject {
  if (isTable(file)) return {};
  const [first] = documentRows({ ...file, text: normalized(file.text) });
  return first && isObject(first.value) && !isTest(first.value) ? first.value : {};
}

export function isPromptfoo(file: SourceFile): boolean {
  const text = normalized(file.text);
  if (/^[^\n]*(^|,)"?__expected\d*"?(,|\n)/.test(text)) return true;
  if (isTable(file) || !OWN_WORDS.test(text)) return false;
  try {
    const rows = documentRows({ ...file, text });
    const { prompts, providers, targets } = isObject(rows[0]?.value) ? rows[0].value : {};
    return Boolean(prompts && (providers ?? targets)) || rows.some(({ value }) => isTest(value));
  } catch {
    return false;
  }
}

/** A cell such as `tool-call-f1: get_weather`. Any other text must equal the output. */
function assertionIn(cell: string): JsonObject {
  const [, type, threshold, value] = SHORT_ASSERTION.exec(cell.trim()) ?? [];
  if (!type || (value === undefined && !type.includes("-"))) return { type: "equals", value: cell };
  return {
    type: SHORT_TYPES[type] ?? type,
    value: value?.trim() ?? null,
    threshold: threshold ? Number(threshold) : null,
  };
}

function tableTests({ path, text }: SourceFile): Test[] {
  const { data } = Papa.parse<Record<string, string>>(withoutBom(text), { header: true });
  return data.flatMap((row, at) => {
    const cells = Object.entries(row).map(([name, cell]) => [name.trim(), String(cell)] as const);
    if (cells.every(([, cell]) => cell.trim() === "")) return [];
    const vars = Object.fromEntries(cells.filter(([name]) => !name.startsWith("__")));
    const assert = cells
      .filter(([name, cell]) => EXPECTED_COLUMN.test(name) && cell.trim())
      .map(([, cell]) => assertionIn(cell));
    return { value: { vars, assert }, where: `${path}, row ${at + 2}` };
  });
}

/** Each is a test, or names a file of tests. */
export function testsIn(file: SourceFile): Test[] {
  if (isTable(file) || /^[^\n]*__expected/.test(file.text)) return tableTests(file);
  const rows = documentRows({ ...file, text: normalized(file.text) });
  // A configuration without tests is one row too.
  return rows.filter(
    ({ value, isBesideCases }) => !isBesideCases && !(isObject(value) && value.prompts),
  );
}

/** Under `tests` and `prompts`, a path needs no `file://`. */
export function pathIn(value: Json | undefined): string | undefined {
  const isBare = typeof value === "string" && /^[^\s{]+$/.test(value) && isDataFile(value);
  return referenceIn(value) ?? (isBare && !value.includes("://") ? value : undefined);
}

function referencesIn(value: Json): string[] {
  if (isContainer(value)) return Object.values(value).flatMap(referencesIn);
  return [referenceIn(value) ?? []].flat();
}

/** The files of data that a configuration or a list of tests names. A path may hold a `*`. */
export function filesNamedBy(file: SourceFile): string[] {
  const settings = settingsOf(file);
  const values = [settings, ...testsIn(file).map(({ value }) => value)];
  const bare = [...values, ...[settings.prompts].flat()].flatMap((value) => pathIn(value) ?? []);
  return [...new Set([...bare, ...referencesIn(values)])].filter(isDataFile);
}

export function patternOf(path: string): RegExp {
  const steps = path.replace(/[.+?^${}()|[\]\\]/g, "\\$&");
  return new RegExp(
    `^${steps.replace(/\*\*\/|\*/g, (stars) => (stars === "*" ? "[^/]*" : "(.*/)?"))}$`,
  );
}

/** Those of `files` that a path in the configuration means. A browser gives only the files' names. */
export function filesAt(path: string, config: SourceFile, files: SourceFile[]): SourceFile[] {
  const others = files.filter((file) => file !== config);
  const whole = patternOf(joinPaths(path.startsWith("/") ? "" : parentOf(config.path), path));
  const found = others.filter((file) => whole.test(joinPaths(file.path)));
  const name = patternOf(baseNameOf(path));
  return found.length > 0 ? found : others.filter((file) => name.test(file.path));
}

export function requireFilesAt(
  path: string,
  config: SourceFile,
  files: SourceFile[],
): SourceFile[] {
  const found = filesAt(path, config, files);
  if (found.length > 0) return found;
  throw new InputError(`${config.path} needs ${path}, which is missing. Give that file too.`);
}
