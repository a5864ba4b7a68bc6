import { existsSync, realpathSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { z } from "zod";
import { LIMITS } from "@/lib/domain/limits";
import { withoutBom } from "@/lib/domain/pasted-text";
import { repositoryOf } from "@/lib/server/projects/repository-path";
import { readSavedText } from "@/lib/server/tools/read-saved-text";
import { didYouMean } from "@/lib/similarity/nearest-names";
import { parseDocument, spanAt } from "@/lib/sources/documents/parse-document";
import { placesIn } from "@/lib/sources/documents/read-document";
import { InputError } from "@/lib/utils/errors";
import { readText } from "../input/read-text";
import { CONFIG_FILE, ConfigFile, configJsonSchema, type Prompt } from "./contract";

/** What only the person who runs the command may allow, with the flag for it. */
const PERMISSIONS = new Map([
  ["native", "--native"],
  ["allowcommands", "--allow-commands"],
  ["allowwrites", "--allow-writes"],
  ["allowhost", "--allow-host"],
  ["secret", "--secret"],
  ["trustservers", "--trust-servers"],
]);

type Fault = { path: string[]; message: string };

function fieldsOf(schema: unknown): string[] {
  if (typeof schema !== "object" || !schema) return [];
  const own = "properties" in schema ? Object.keys(schema.properties ?? {}) : [];
  return [...new Set([...own, ...Object.values(schema).flatMap(fieldsOf)])];
}

function unknownField(name: string): string {
  const flag = PERMISSIONS.get(name.toLowerCase().replace(/[_-]/g, ""));
  if (flag) return `A file cannot allow this. Give ${flag} on the command line.`;
  const fields = fieldsOf(configJsonSchema());
  return fields.includes(name) && name !== "model"
    ? "This field belongs elsewhere. Check its indentation."
    : `There is no such field.${didYouMean(
        name,
        fields.filter((field) => field !== name),
      )}`;
}

function faultsOf(issue: z.core.$ZodIssue, within: string[] = []): Fault[] {
  const path = [...within, ...issue.path.map(String)];
  if (issue.code === "unrecognized_keys")
    return issue.keys.map((key) => ({ path: [...path, key], message: unknownField(key) }));
  // Of a union's forms, the one that the value has says what is wrong inside it.
  const inner = (issue.code === "invalid_union" ? issue.errors : [])
    .map((issues) => issues.flatMap((each) => faultsOf(each, path)))
    .find((faults) => faults.some((fault) => fault.path.length > path.length));
  return inner ?? [{ path, message: `${issue.message}.` }];
}

/** `name` is how errors call the file. */
export function parseConfigFile(text: string, name: string = CONFIG_FILE): ConfigFile {
  const file = { path: CONFIG_FILE, text };
  const placeOf = placesIn(file, "");
  const { values, span, errors } = parseDocument(file);
  if (errors[0])
    throw new InputError(`${name}:${placeOf(errors[0].offset).line}: ${errors[0].message}.`);
  if (values.length > 1) throw new InputError(`${name} holds several documents. Keep one.`);
  const { data, error } = ConfigFile.safeParse(values[0] ?? {});
  if (data) return data;
  const lines = error.issues
    .flatMap((issue) => faultsOf(issue))
    .map(({ path, message }) => {
      const { line } = placeOf(spanAt(span, ["0", ...path], true)?.start ?? 0);
      return [`${name}:${line}`, path.join("."), message].filter(Boolean).join(": ");
    });
  throw new InputError(lines.join("\n"));
}

export const promptsOf = ({ system = [] }: ConfigFile): Prompt[] => [system].flat();

/** What the file names is sent to a model of its choosing, so it may not name a place for secrets. */
function checkPath(path: string): void {
  const root = repositoryOf(".") ?? realpathSync(".");
  const steps = relative(root, existsSync(path) ? realpathSync(path) : resolve(path)).split(sep);
  if (steps.some((step) => /^(\.\.|\.git|\.env.*|\.npmrc|\.netrc)$/i.test(step))) {
    throw new InputError(
      `${CONFIG_FILE} names ${path}, which is outside the repository or may hold secrets. Name such a file on the command line.`,
    );
  }
}

export function checkPathsOf(config: ConfigFile): void {
  for (const path of [config.tools, config.cases, config.against, ...promptsOf(config)]) {
    if (typeof path === "string") checkPath(path);
  }
}

/** This folder's whetstone.yaml, if it has one. */
export async function readConfigFile(): Promise<ConfigFile | undefined> {
  if (!existsSync(CONFIG_FILE)) return undefined;
  const config = parseConfigFile(await readText(CONFIG_FILE));
  checkPathsOf(config);
  if (config.agent !== undefined && promptsOf(config).length > 1) {
    throw new InputError(
      `${CONFIG_FILE}: An agent sends its own system prompt. Under "system", name only the file that it reads it from.`,
    );
  }
  return config;
}

/** A prompt's text. Git may change a file's line endings, and editors add a last one. */
export async function readPrompt(prompt: Prompt, read = readSavedText): Promise<string> {
  if (typeof prompt !== "string") return prompt.text;
  return withoutBom(await read(prompt, LIMITS.promptBytes))
    .replaceAll("\r\n", "\n")
    .trimEnd();
}
