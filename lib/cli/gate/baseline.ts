import { LIMITS } from "@/lib/domain/limits";
import { withoutBom } from "@/lib/domain/pasted-text";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { InputError } from "@/lib/utils/errors";
import type { Combination } from "../config/combinations";
import { CONFIG_FILE, type ConfigFile, type Prompt } from "../config/contract";
import { parseConfigFile, promptsOf, readPrompt } from "../config/read-config-file";
import { wantsNative } from "../flags/native-flag";
import { type LoadedTools, loadTools, loadWorkingTools } from "../input/load-tools";
import { printProblems } from "../output/terminal";
import { openRevision, type Revision } from "./revision";

/** What `--against` names. */
export type Baseline = {
  name: string;
  /** Left out, it has the same tools: those that the agent sends, or that the cases bring. */
  loaded?: LoadedTools;
  /** Its counterpart of a system prompt. Nothing means that it has the same. */
  systemFor: (prompt: Prompt | undefined) => Promise<string | undefined>;
};

async function configAt(revision: Revision): Promise<ConfigFile | undefined> {
  if (!(await revision.has(CONFIG_FILE))) return undefined;
  const text = withoutBom(await revision.read(CONFIG_FILE, LIMITS.uploadBytes));
  try {
    return parseConfigFile(text);
  } catch {
    // The change under test may be the one that mends it.
    console.error(
      `warning: ${CONFIG_FILE} is not valid in the baseline, so today's paths are used.`,
    );
    return undefined;
  }
}

/** The prompt that stood in this one's place: the same file, or else the one at its position. */
function earlierPrompt(
  prompt: Prompt | undefined,
  now: Prompt[],
  before: Prompt[],
): Prompt | undefined {
  if (prompt === undefined) return before[0];
  return before.includes(prompt) ? prompt : (before[now.indexOf(prompt)] ?? before[0]);
}

async function baselineAt(
  ref: string,
  { path, flags, prompt: first }: Combination,
  { config, sandbox }: { config?: ConfigFile; sandbox: Sandbox },
): Promise<Baseline | string> {
  if (path === undefined && first === undefined) {
    throw new InputError(
      `--against git:${ref} reads the tools or the system prompt at that revision, so name TOOLS or --system-file ("tools" or "system" in ${CONFIG_FILE}).`,
    );
  }
  if (wantsNative() && !flags.firstStep) {
    throw new InputError(
      `--native runs the files on disk, so it cannot run the handlers of git:${ref}. Add --first-step, or give --against a second checkout.`,
    );
  }
  const revision = openRevision(ref, path ?? ".");
  const { name } = revision;
  const earlier = config && (await configAt(revision));
  const moved = path === config?.tools && earlier?.tools;
  const toolsPath = path && moved && !(await revision.has(path)) ? moved : path;
  if (toolsPath && !(await revision.has(toolsPath))) {
    const reason = `Git has no ${toolsPath} at ${name}`;
    // The pull request that adds the first tools has nothing to fall short of.
    if (config && !earlier) return `${reason}, so nothing was compared.`;
    throw new InputError(`${reason}, so it cannot be the baseline.`);
  }
  const loaded = toolsPath
    ? await loadTools(toolsPath, sandbox, flags, revision.treeAt(toolsPath))
    : undefined;
  printProblems(
    (loaded?.problems ?? [])
      .filter(({ severity }) => severity === "error")
      .map((each) => ({ ...each, severity: "warning", message: `At ${name}: ${each.message}` })),
  );
  if (loaded?.tools.length === 0) return `No tool loads at ${name}, so nothing was compared.`;

  return {
    name,
    loaded,
    async systemFor(prompt) {
      const listed = config ? promptsOf(config) : [];
      const isOfFile = earlier && (prompt === undefined || listed.includes(prompt));
      const old = isOfFile ? earlierPrompt(prompt, listed, promptsOf(earlier)) : prompt;
      const found = loaded?.sources[0]?.group?.system;
      if (old === undefined) return found ?? "";
      if (typeof old === "string" && !(await revision.has(old))) return found;
      return readPrompt(old, revision.read);
    },
  };
}

/** Gives a text if there is rightly no baseline, which says why. */
export async function loadBaseline(
  combination: Combination,
  context: { config?: ConfigFile; sandbox: Sandbox },
): Promise<Baseline | string | undefined> {
  const { flags } = combination;
  if (flags.against === undefined) return undefined;
  const ref = flags.against.match(/^git:(.*)$/s)?.[1];
  if (ref !== undefined) return baselineAt(ref, combination, context);
  const loaded = await loadWorkingTools(flags.against, context.sandbox, flags);
  const found = loaded.sources[0]?.group?.system;
  return {
    name: flags.against,
    loaded,
    systemFor: async (prompt) => (prompt === undefined ? found : undefined),
  };
}
