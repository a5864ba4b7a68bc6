import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join, relative, sep } from "node:path";
import { stringify } from "yaml";
import type { ModelSettings } from "@/lib/domain/model";
import { isFree, PROVIDERS } from "@/lib/models/providers";
import { priceOf } from "@/lib/models/usage";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { pathInRepository, repositoryOf } from "@/lib/server/projects/repository-path";
import { InputError, isInputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { fileStem, plural } from "@/lib/utils/phrases";
import { CONFIG_FILE, type ConfigFile, configJsonSchema } from "../config/contract";
import { checkPathsOf } from "../config/read-config-file";
import { modelOf } from "../flags/read-flags";
import { existingCases, likelyModel, likelyPromptFile } from "../init/look-around";
import { starterFile } from "../init/starter-file";
import { INSTALLABLE, SOURCE_VARIABLE, workflowOf } from "../init/workflow";
import { type LoadedGroup, loadWorkingTools } from "../input/load-tools";
import { paint, plain } from "../output/terminal";
import { writeText } from "../output/write-text";

type InitFlags = Partial<Record<"model" | "baseUrl" | "agent" | "group" | "installFrom", string>>;

const CASES_FILE = "whetstone.cases.yaml";
const INSTALLED_SCHEMA = "node_modules/whetstone/dist/whetstone.schema.json";
const COPIED_SCHEMA = ".whetstone/schema.json";
const BUDGET_USD = 1;
const LEAST_MODEL_CALLS = 500;
/** Both sides, with room for several steps and for asking again. */
const MODEL_CALLS_PER_CASE = 10;

const COMMENTS: Partial<Record<keyof ConfigFile, string>> = {
  agent: "It runs only with --allow-commands.",
  models: "Each model runs with each system prompt.",
  firstStep:
    "Grade the model's first reply, and run no tool. Remove this to run your handlers too.",
  thresholds: "A case that fails by chance is asked again first. You can add minPass: 90%.",
  budget: "The most that one command may spend.",
};

const withSlashes = (path: string): string => path.replaceAll(sep, "/") || ".";

function configText(config: ConfigFile, schema: string): string {
  const fields = Object.entries(config).flatMap(([name, value]) => {
    const comment = COMMENTS[name as keyof ConfigFile];
    if (value === undefined) return [];
    return (comment ? `\n# ${comment}\n` : "") + stringify({ [name]: value }, { lineWidth: 0 });
  });
  return `# yaml-language-server: $schema=./${schema}\n${fields.join("")}`;
}

/** An agent's code may be in any language, so it needs no tools that Whetstone can read. */
async function findTools(
  path: string | undefined,
  flags: InitFlags,
): Promise<LoadedGroup | undefined> {
  const sandbox = createSandbox();
  try {
    return await loadWorkingTools(path ?? ".", sandbox, flags);
  } catch (error) {
    if (path !== undefined || !isInputError(error)) throw error;
    if (flags.agent !== undefined) return undefined;
    throw new InputError(
      `${error.message}\nTo test an agent in any language, give its command: whetstone init --agent "python agent.py"`,
    );
  } finally {
    await sandbox.close();
  }
}

async function budgetFor(
  model: ModelSettings | undefined,
  cases: number,
): Promise<ConfigFile["budget"]> {
  const isPriced = model && !isFree(model) && (await priceOf({ input_tokens: 1 }, model));
  if (isPriced) return { usd: BUDGET_USD };
  return { modelCalls: Math.max(LEAST_MODEL_CALLS, cases * MODEL_CALLS_PER_CASE) };
}

function checkFlags({ model, agent, installFrom }: InitFlags): void {
  if (existsSync(CONFIG_FILE))
    throw new InputError(`${CONFIG_FILE} exists already. Edit it, or delete it to start again.`);
  if (model !== undefined && /^\s*builtin\b/i.test(model))
    throw new InputError(
      "The built-in matcher is no LLM, so it cannot guard a branch. Name the model that you ship.",
    );
  if (agent?.trim() === "")
    throw new InputError("--agent is empty. Give the command that runs your agent.");
  if (installFrom !== undefined && !INSTALLABLE.test(installFrom)) {
    throw new InputError(
      "--install-from takes git+https://…, a tarball's https:// URL or ./FILE.tgz. Whetstone is not on npm, and a package of that name there is not ours.",
    );
  }
}

export async function init(path: string | undefined, flags: InitFlags): Promise<void> {
  checkFlags(flags);
  const { agent, baseUrl, installFrom } = flags;
  const tools = await findTools(path, flags);
  const group = tools?.disk.source.group;
  const chosen =
    flags.model === undefined ? await likelyModel(tools) : { model: flags.model, why: "" };
  const settings = modelOf({ model: chosen.model, baseUrl, parallelToolCalls: true }, []);
  const hasFoundPrompt = group?.system && !group.isSystemPartial;
  const system = hasFoundPrompt ? undefined : await likelyPromptFile();
  const starter = { path: CASES_FILE, ...starterFile(tools?.tools ?? []) };
  const cases = (await existingCases(tools)) ?? starter;
  const hasBaseline = (tools ?? system) !== undefined;
  const config: ConfigFile = {
    tools: tools && withSlashes(relative(".", path ?? ".")),
    group: flags.group && group?.name,
    cases: cases.path,
    system,
    agent,
    models: agent ? undefined : [baseUrl ? { model: chosen.model, baseUrl } : chosen.model],
    firstStep: true,
    thresholds: hasBaseline ? { maxRegressions: 0 } : { minPass: "90%" },
    budget: await budgetFor(agent ? undefined : settings, cases.count),
  };
  checkPathsOf(config);

  const repository = repositoryOf(".");
  const folder = pathInRepository(".") ?? "";
  const workflowName = folder ? `whetstone-${fileStem(folder, "agent")}.yml` : "whetstone.yml";
  const keyVariable = baseUrl ? undefined : PROVIDERS[settings.provider].keyVariable;
  const keyVariables = keyVariable ? [keyVariable] : [];
  const schema = existsSync(INSTALLED_SCHEMA) ? INSTALLED_SCHEMA : COPIED_SCHEMA;
  const files = [
    { path: CONFIG_FILE, text: configText(config, schema) },
    ...(cases === starter ? [starter] : []),
    ...(schema === COPIED_SCHEMA
      ? [{ path: schema, text: `${stringifyJson(configJsonSchema(), 2)}\n` }]
      : []),
    {
      path: relative(".", join(repository ?? ".", ".github", "workflows", workflowName)),
      text: workflowOf({ folder, keyVariables, installFrom, hasAgent: !!agent, hasBaseline }),
    },
  ];
  const written: string[] = [];
  for (const file of files) {
    const isThere = existsSync(file.path);
    written.push(`${isThere ? "Kept your" : "Wrote"} ${withSlashes(file.path)}`);
    if (isThere) continue;
    await mkdir(dirname(file.path), { recursive: true });
    await writeText(file.path, file.text);
  }

  const found = {
    Tools: tools && `${plural(tools.tools.length, "tool")}${group ? ` of ${group.name}` : ""}`,
    Agent: agent,
    Prompt:
      system ??
      (group?.system
        ? `the one in your code${group.isSystemPartial ? ", without the parts that are made at run time" : ""}`
        : `none found: name its file under "system"`),
    Model: !agent && [chosen.model, chosen.why && `(${chosen.why})`].join(" ").trim(),
    Cases:
      cases === starter
        ? `${starter.count} to start with: replace them with real questions`
        : `${cases.count} in ${cases.path}`,
  };
  const forCi = [
    ...keyVariables.map((name) => `the secret ${name}`),
    ...(installFrom
      ? []
      : [`the variable ${SOURCE_VARIABLE}, with Whetstone's git or tarball URL`]),
  ];
  const lines = [
    ...Object.entries(found).flatMap(([name, text]) =>
      text ? `${paint("dim", name.padEnd(7))} ${plain(text)}` : [],
    ),
    "",
    ...written.map(plain),
    "",
    `Try it: ${paint("bold", `whetstone eval${agent ? " --allow-commands" : ""}`)}`,
    ...(forCi.length > 0 ? [`For the workflow, give the repository ${forCi.join(", and ")}.`] : []),
  ];
  console.log(lines.join("\n"));
}
