import { basename } from "node:path";
import { LIMITS } from "@/lib/domain/limits";
import type { Provider } from "@/lib/domain/model";
import { SUGGESTED_MODELS } from "@/lib/domain/suggested-models";
import { readEnvironment } from "@/lib/server/config";
import { keyVariablesOf } from "@/lib/server/keys/environment-keys";
import { onDisk } from "@/lib/server/tools/disk-folder";
import { readSavedText } from "@/lib/server/tools/read-saved-text";
import { pathFrom } from "@/lib/sources/folder/folder";
import { listFiles } from "@/lib/sources/folder/list-files";
import { isInputError } from "@/lib/utils/errors";
import type { LoadedGroup } from "../input/load-tools";
import { readCasesFile } from "../input/read-cases";

const HOSTED = ["anthropic", "google", "openrouter", "openai"] as const;
type Hosted = (typeof HOSTED)[number];

const MODEL_IDS: Partial<Record<Provider, RegExp>> = {
  anthropic: /["'`](claude-[\w.-]+)["'`]/,
  google: /["'`](gemini-\d[\w.-]*)["'`]/,
  openai: /["'`](gpt-\d[\w.-]*|o\d(?:-mini)?)["'`]/,
};
const PACKAGES: Record<Hosted, RegExp> = {
  anthropic: /anthropic/,
  google: /@ai-sdk\/google|google[/-]gen/,
  openrouter: /openrouter/,
  openai: /openai/,
};
const PROMPT_FILE = /^(system([-_. ]?(prompt|message))?|prompt|instructions)\.(md|txt|prompt)$/i;
const CASES_FILE = /(^|[-_.])(cases|evals?|promptfooconfig)\.(jsonl|json|ya?ml|csv|xlsx)$/i;
const MANIFESTS = ["package.json", "pyproject.toml", "requirements.txt"];

/** The model that the code names, or else one of the provider whose package or key is there. */
export async function likelyModel(tools?: LoadedGroup): Promise<{ model: string; why: string }> {
  for (const { path, text } of tools?.disk.source.files ?? []) {
    for (const provider of HOSTED) {
      const id = MODEL_IDS[provider]?.exec(text)?.[1];
      if (id) return { model: `${provider}:${id}`, why: `as in ${basename(path)}` };
    }
  }
  const manifests = await Promise.all(
    MANIFESTS.map((path) => readSavedText(path, LIMITS.searchedFileBytes).catch(() => "")),
  );
  const environment = readEnvironment();
  const provider =
    HOSTED.find((each) => PACKAGES[each].test(manifests.join())) ??
    HOSTED.find((each) => keyVariablesOf(each).some((name) => environment[name])) ??
    "openai";
  const why = "a guess: name the one that you ship";
  return { model: `${provider}:${SUGGESTED_MODELS[provider]}`, why };
}

async function filesNamed(name: RegExp): Promise<string[]> {
  const { folder, start } = onDisk(".");
  const choice = {
    entersFolder: (each: string) => !each.startsWith("."),
    takesFile: (each: string) => name.test(each),
  };
  return (await listFiles(folder, start, choice)).map((path) => pathFrom(start, path));
}

/** The file of the system prompt, if only one has such a name. */
export async function likelyPromptFile(): Promise<string | undefined> {
  const [only, second] = await filesNamed(PROMPT_FILE);
  return second ? undefined : only;
}

/** A file that already holds cases for these tools. */
export async function existingCases(
  tools?: LoadedGroup,
): Promise<{ path: string; count: number } | undefined> {
  for (const path of await filesNamed(CASES_FILE)) {
    try {
      const { cases } = await readCasesFile({ cases: path }, tools?.tools);
      return { path, count: cases.length };
    } catch (error) {
      if (!isInputError(error)) throw error;
    }
  }
  return undefined;
}
