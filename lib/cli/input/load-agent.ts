import { fitsAgent } from "@/lib/domain/agent-cases";
import type { Case } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import type { Spending } from "@/lib/domain/experiment";
import type { ModelSettings } from "@/lib/domain/model";
import { newProject } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import type { RunSetup } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import { createSandbox, type Sandbox } from "@/lib/sandbox/sandbox";
import { editsToward } from "@/lib/schema/edits-toward";
import { parametersOf } from "@/lib/schema/parameters";
import { learnAgent } from "@/lib/server/experiments/agent/learn-agent";
import { toolsSource } from "@/lib/trace/tools-source";
import { InputError } from "@/lib/utils/errors";
import { named } from "@/lib/utils/phrases";
import type { AgentFlags } from "../flags/agent-flags";
import type { CaseFlags } from "../flags/case-flags";
import { wantsNative } from "../flags/native-flag";
import { modelOf, projectFromFlags } from "../flags/read-flags";
import type { GuardFlags, ModelFlags } from "../flags/run-flags";
import { openWhetstone } from "../open-whetstone";
import { plain } from "../output/terminal";
import { type LoadedTools, loadToolsOrNone } from "./load-tools";
import { NoWorkingTool } from "./no-working-tool";
import { readCasesFile } from "./read-cases";
import { readOnlyNames, readToolSettings } from "./read-tool-settings";

type Flags = ModelFlags & GuardFlags & CaseFlags & AgentFlags;

/** What `eval` and `optimize` test: the tools, and the project that holds them. */
export type Tested = {
  loaded: LoadedTools;
  project: Project;
  /** What it cost to find out the agent's tools. */
  spent?: Spending;
  /** The system prompt that was found with the tools in a folder. */
  foundSystem?: string;
};

/** An agent that fails on one question may still show its tools on the next. */
const MOST_QUESTIONS_TRIED = 3;
const UNKNOWN_MODEL: ModelSettings = { provider: "compatible", id: "your agent's model" };

function checkCasesFit(cases: Case[]): void {
  const unfit = cases.find((test) => !fitsAgent(test));
  if (!unfit) return;
  throw new InputError(
    `The case "${unfit.prompt.slice(0, 60)}" has a history, several turns, a system prompt, results or tools of its own, and --agent can give your agent only a question. Remove the case, or run it without --agent.`,
  );
}

/**
 * An agent that only crashes gives nothing if its tools are known, and each trial then says how it
 * did. One that works without sending tools is refused, since its calls could not be kept from it.
 */
async function firstRequestOf(
  cases: Case[],
  { flags, spent, hasTools }: { flags: Flags; spent: Spending; hasTools: boolean },
): Promise<RunSetup | undefined> {
  const project = newProject({ name: "Command line" });
  const whetstone = await openWhetstone(flags.cases, flags, { project, sandbox: createSandbox() });
  const budget = { usd: flags.budget, modelCalls: flags.maxModelCalls };
  const settings = modelOf(flags, []);
  const prompts = [...new Set(cases.map(({ prompt }) => prompt))].slice(0, MOST_QUESTIONS_TRIED);
  let problem = "";
  try {
    for (const prompt of prompts) {
      const learnt = await learnAgent(whetstone, { prompt, settings, budget, spent });
      if ("setup" in learnt) return learnt.setup;
      if (learnt.hasCrashed && hasTools) return undefined;
      problem ||= learnt.problem;
    }
  } finally {
    await whetstone.close();
  }
  throw new NoWorkingTool(problem);
}

function markedAsReads(flags: AgentFlags, tools: ToolSpec[]): Project["toolSettings"] {
  const names = readOnlyNames(flags, tools);
  return Object.fromEntries(
    tools.map(({ id, settings = {} }) => {
      const effect = names.includes(id) ? "read" : settings.effect;
      return [id, { effect, needsApproval: settings.needsApproval }];
    }),
  );
}

/**
 * The agent's tools are those of its first request. TOOLS adds those that it sends only later, such
 * as a sub-agent's, and says which are reads.
 */
async function loadAgent(given: LoadedTools, flags: Flags): Promise<Tested> {
  const { cases } = await readCasesFile(flags);
  checkCasesFit(cases);
  const spent = { modelCalls: 0, costUsd: 0 };
  const sent = await firstRequestOf(cases, { flags, spent, hasTools: given.tools.length > 0 });
  const byId = new Map(given.tools.map((tool) => [tool.id, tool]));
  const outdated = (sent?.tools ?? []).filter(
    ({ id, description }) =>
      (byId.get(id)?.description ?? description).trim() !== description.trim(),
  );
  if (outdated.length > 0) {
    const message = `The agent describes ${named(outdated)} differently from TOOLS. What the agent sends is tested.`;
    console.error(plain(`warning: ${message}`));
  }
  for (const tool of sent?.tools ?? [])
    byId.set(tool.id, { ...tool, settings: byId.get(tool.id)?.settings });
  const tools = [...byId.values()];
  const loaded = { ...given, tools, sources: [toolsSource("agent", tools)] };
  const project = projectFromFlags(flags, loaded);
  const { price, timeoutMs } = project.model;
  project.model = { ...(sent?.model ?? UNKNOWN_MODEL), price, timeoutMs };
  project.system = sent?.system ?? "";
  project.toolSettings = markedAsReads(flags, tools);
  return { loaded, project, spent };
}

/** With `--agent`, this starts the agent once, and stops it before its tools reach a model. */
export async function loadTested(
  path: string | undefined,
  sandbox: Sandbox,
  flags: Flags,
): Promise<Tested> {
  if (flags.agent === undefined && flags.agentTimeout) {
    throw new InputError("--agent-timeout needs --agent.");
  }
  if (flags.agent === undefined && flags.readOnly && !wantsNative()) {
    throw new InputError("--read-only needs --agent or --native.");
  }
  const loaded = await loadToolsOrNone(path, sandbox, flags);
  const foundSystem = loaded.sources[0]?.group?.system;
  if (flags.agent !== undefined) return { ...(await loadAgent(loaded, flags)), foundSystem };
  loaded.toolSettings = await readToolSettings(flags, loaded.tools);
  return { loaded, project: projectFromFlags(flags, loaded), foundSystem };
}

/** The edits that make the agent's tools look like the baseline's. Only wording can be changed on the wire. */
export function baselineEdits(tools: ToolSpec[], baseline: ToolSpec[], path: string): Edit[] {
  const outlineOf = (tool: ToolSpec | undefined): string | undefined =>
    tool &&
    parametersOf(tool.inputSchema)
      .map(({ path }) => path.join("."))
      .sort()
      .join();
  const changed = baseline.filter(
    (old) => outlineOf(old) !== outlineOf(tools.find(({ id }) => id === old.id)),
  );
  if (changed.length > 0) {
    throw new InputError(
      `Your agent cannot run ${named(changed)} as ${path} has it, since the agent has no such tool or takes other parameters. With --agent, --against compares descriptions, and tools that were added.`,
    );
  }
  const added = tools.filter(({ id }) => !baseline.some((old) => old.id === id));
  return [
    ...editsToward(tools, baseline).changes.map(({ edit }) => edit),
    ...added.map(({ id }): Edit => ({ kind: "disable", toolId: id })),
  ];
}
