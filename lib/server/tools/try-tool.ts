import { z } from "zod";
import { runTurn } from "@/lib/agent/run-turn";
import type { ToolTrial } from "@/lib/domain/analysis";
import type { EventDraft } from "@/lib/domain/event";
import { NAIVE } from "@/lib/domain/guard-presets";
import { Json } from "@/lib/domain/json";
import type { Model } from "@/lib/domain/model";
import type { NetworkAccess } from "@/lib/domain/network-access";
import { activeVariant } from "@/lib/domain/new-project";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { InputError } from "@/lib/utils/errors";
import { asText, isObject, stringifyJson } from "@/lib/utils/json";
import { startStopwatch } from "@/lib/utils/stopwatch";
import { limitToProject } from "../network/limit-to-project";
import type { Projects } from "../projects/projects";
import { drawSeed, openConversation } from "../runs/execute-run";
import { buildSetup } from "../runs/run-setup";

const CALL_ID = "trial";
const ON = { on: true };

export const TryToolRequest = z.object({
  projectId: z.string(),
  toolId: z.string(),
  arguments: Json,
});

/** The loop runs the call, so that one tool can call another just as it does in a run. */
function modelThatCalls(name: string, input: Json): Model {
  const call = { type: "call", id: CALL_ID, name, arguments: stringifyJson(input) } as const;
  return { step: async () => ({ parts: [call], finish: "tool-calls", usage: {}, notices: [] }) };
}

function record(trial: ToolTrial, event: EventDraft): void {
  if (event.type === "call-log") trial.logs.push({ level: event.level, text: event.text });
  if (event.type === "notice" && event.callId) trial.notices.push(event);
  if (event.type === "call-attempt" && event.callId === CALL_ID) trial.handler = event.handler;
  if (event.type !== "call-end" || event.callId !== CALL_ID) return;
  const { outcome, result, issues, error } = event;
  const message = asText(isObject(result) ? (result.message ?? result) : result);
  if (outcome === "ok") trial.reply = { ok: true, value: result };
  else if (outcome === "invalid-arguments" && issues) trial.issues = issues;
  else trial.reply = { ok: false, error: error ?? { message } };
}

/** Validates arguments as they are and runs one tool once, with no model. Nothing is stored. */
export async function tryTool(
  request: z.infer<typeof TryToolRequest>,
  parts: {
    projects: Pick<Projects, "require" | "allowedNow">;
    sandbox: Sandbox;
    network: NetworkAccess;
  },
  signal = new AbortController().signal,
): Promise<ToolTrial> {
  const { projects, sandbox } = parts;
  const project = await projects.require(request.projectId);
  const guards = {
    ...NAIVE,
    validation: ON,
    resultChecks: ON,
    parallel: project.guards.parallel,
    timeout: { ...project.guards.timeout, ...ON },
    limits: { ...project.guards.limits, steps: 1 },
  };
  const variant = activeVariant(project);
  // A tool that is turned off for the model can still be tried.
  const edits = variant.edits.filter(({ kind }) => kind !== "disable");
  const compiled = await compileSources(project.sources, sandbox);
  const setup = buildSetup({ ...project, guards, faults: [] }, { ...variant, edits }, compiled);
  const tool = setup.tools.find(({ id }) => id === request.toolId);
  if (!tool) throw new InputError(`The saved project has no tool "${request.toolId}".`);

  const network = limitToProject(parts.network, projects, request.projectId);
  const seed = project.seed ?? drawSeed();
  const { toolbox, cache, close } = openConversation({ ...setup, sandbox, network, seed });
  const handler = toolbox.handlerOf(tool).kind;
  const trial: ToolTrial = { issues: [], handler, logs: [], notices: [], durationMs: 0 };
  const elapsed = startStopwatch();
  await runTurn({
    setup,
    options: { seed },
    history: [],
    model: modelThatCalls(tool.name, request.arguments),
    toolbox,
    cache,
    log: { emit: (event) => record(trial, event), flush: async () => {} },
    signal,
    approve: async (callId) => callId === CALL_ID,
  }).finally(close);
  return { ...trial, durationMs: elapsed() };
}
