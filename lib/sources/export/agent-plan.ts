import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { AgentFormat } from "@/lib/domain/export";
import type { JsonObject } from "@/lib/domain/json";
import type { Project } from "@/lib/domain/project";
import type { SourceFile } from "@/lib/domain/source";
import { SUGGESTED_MODELS } from "@/lib/domain/suggested-models";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalsOf } from "@/lib/domain/tool-ids";
import { type Conversion, type ConvertedTool, convertTools } from "@/lib/schema/targets/convert";
import type { Target } from "@/lib/schema/targets/target";
import { InputError } from "@/lib/utils/errors";
import { code, named } from "@/lib/utils/phrases";
import { withAgentOptions } from "./agent-options";

export type AgentInput = Pick<Project, "sources" | "system" | "guards"> & {
  /** The tools as the model sees them, with the project's settings applied. */
  tools: ToolSpec[];
  /** Left out if no SDK can reach the project's model. */
  model?: AgentModel;
};

export type AgentTool = {
  spec: ToolSpec;
  wire: ConvertedTool;
  safeToRepeat: boolean;
  needsApproval: boolean;
};

export type AgentApi =
  | "openai"
  | "openai-chat"
  | "compatible"
  | "azure"
  | "anthropic"
  | "google"
  | "bedrock"
  | "vertex"
  | "vertex-anthropic";

export type AgentModel = {
  api: AgentApi;
  id: string;
  /** Left out where the provider's SDK knows it. */
  baseUrl?: string;
  keyVariable: string;
  /** For a cloud, the region or project, as the AI SDK's provider takes it. */
  place?: JsonObject;
  /** Reasoning and caching, for the AI SDK and for OpenAI's SDKs. */
  providerOptions?: JsonObject;
  bodyFields?: JsonObject;
};

/** The parts of an exported agent that do not depend on its language. */
export type AgentPlan = Pick<AgentInput, "sources" | "system"> & {
  format: AgentFormat;
  tools: AgentTool[];
  model: AgentModel;
  limits: Record<
    "steps" | "depth" | "timeoutMs" | "attempts" | "firstWaitMs" | "identicalCalls",
    number
  >;
  notes: string[];
};

const FALLBACK_MODEL = {
  api: "openai",
  id: SUGGESTED_MODELS.openai,
  keyVariable: "OPENAI_API_KEY",
} as const;
const TARGETS: Partial<Record<AgentApi, Target>> = {
  openai: "openai-responses",
  anthropic: "anthropic",
  "vertex-anthropic": "anthropic",
  google: "gemini",
  vertex: "gemini",
};
/** What OpenAI's own SDKs can reach. */
const OPENAI_APIS: AgentApi[] = ["openai", "openai-chat", "compatible", "azure"];

export function planAgent(format: AgentFormat, input: AgentInput): AgentPlan {
  const model = modelFor(format, input.model);
  const target = TARGETS[model.api] ?? "openai";
  const sent = withAgentOptions(input.tools, format, target);
  const conversion = convertTools(sent.tools, target);
  const notes = [...problemNotes(conversion, input.tools), ...sent.notes];
  const wires = new Map(conversion.tools.map((wire) => [wire.toolId, wire]));
  const tools = sent.tools.flatMap((spec): AgentTool[] => {
    const wire = wires.get(spec.id);
    if (!wire) return [];
    const settings = originalsOf(spec).map((one) => ({ ...one.settings, ...spec.settings }));
    // Outside the sandbox a handler can have side effects, so the default effect is "write".
    const safeToRepeat = settings.every(({ effect = "write" }) => effect !== "write");
    return [{ spec, wire, safeToRepeat, needsApproval: settings.some((one) => one.needsApproval) }];
  });
  if (tools.length === 0) throw new InputError(`No tool can be sent. ${notes.join(" ")}`);

  if (model === FALLBACK_MODEL) {
    notes.push(
      `This SDK cannot reach the project's model, so the agent asks OpenAI's ${code(model.id)}. Set \`MODEL\` for another.`,
    );
  }
  const key = model.keyVariable;
  notes.push(
    `Before you run it, set the key: \`export ${key}=…\`, or in PowerShell \`$env:${key}="…"\`.`,
  );
  const { on, questions } = input.guards.shortlist;
  if (on && !questions) notes.push("The agent has no shortlist: it sends every tool.");
  const guarded = tools.filter(({ needsApproval }) => needsApproval).map(({ wire }) => wire);
  if (guarded.length > 0) {
    notes.push(
      `Calls to ${named(guarded)} are denied until you write \`approve\` in the guards file.`,
    );
  }
  const { limits, timeout, retry, repeatedCalls } = input.guards;
  return {
    ...input,
    format,
    tools,
    model,
    limits: {
      steps: limits.steps,
      depth: limits.depth,
      timeoutMs: timeout.ms,
      attempts: retry.attempts,
      firstWaitMs: retry.firstWaitMs,
      identicalCalls: repeatedCalls.times,
    },
    notes,
  };
}

function modelFor(format: AgentFormat, model: AgentModel | undefined): AgentModel {
  return model && (format === "ai-sdk" || OPENAI_APIS.includes(model.api)) ? model : FALLBACK_MODEL;
}

/** The newer models take tools beside reasoning only over the Responses API. */
export function usesResponses({ api }: AgentModel): boolean {
  return api === "openai" || api === "azure";
}

/** The error message of a placeholder handler that the user still has to write. */
export function unwrittenMessage({ name, place, implementation, mockReason }: ToolSpec): string {
  const hasOwn = (implementation === "code" || mockReason) && place.file;
  const own = hasOwn ? ` Yours is in ${place.file}, line ${place.line ?? 1}.` : "";
  return `${name} has no handler yet.${own}`;
}

export function problemNotes({ tools, problems }: Conversion, specs: ToolSpec[]): string[] {
  const sent = new Set(tools.map(({ toolId }) => toolId));
  const names = new Map(specs.map(({ id, name }) => [id, name]));
  const notes = problems
    .filter(({ severity }) => severity !== "note")
    .map(({ tool, message }) => {
      if (tool === undefined) return message;
      return `${code(names.get(tool) ?? tool)}${sent.has(tool) ? ":" : " is left out."} ${message}`;
    });
  const renamed = tools.filter(({ toolId, name }) => names.get(toolId) !== name);
  return renamed.length > 0
    ? [...notes, `Names that would be refused became ${named(renamed)}.`]
    : notes;
}

/** A file of `templates/`, which is exported as it is. */
export function template(name: string, path = name): SourceFile {
  const location = createRequire(import.meta.url).resolve(`#root/templates/${name}`);
  return { path, text: readFileSync(location, "utf8") };
}
