import type { Edit } from "@/lib/domain/edit";
import type { Fault } from "@/lib/domain/fault";
import type { Guards, Retry } from "@/lib/domain/guards";
import type { ModelSettings, ToolChoice } from "@/lib/domain/model";
import type { RunSetup } from "@/lib/domain/run";
import { withoutServerBlocks } from "@/lib/domain/server-blocks";
import { LEFT_OUT } from "@/lib/domain/share";
import type { Source } from "@/lib/domain/source";
import type { Handler, MockHandler, ToolSettings, ToolSpec } from "@/lib/domain/tool";
import { type AllowList, allow, each, fields, listOf, whole } from "./allow-list";
import { inJson } from "./hide-quotes";
import type { ShareRules } from "./share-rules";

/** Stands for a base URL that a share does not reveal. */
export const WITHHELD_URL = "";

/** The path of a local model's file says who the user is. */
const fileNameOf = (path: string): string => path.replace(/^.*[\\/]/, "");

export function shareToolChoice(choice: ToolChoice): ToolChoice {
  return typeof choice === "string" ? choice : allow(choice, { toolId: "keep" });
}

export function shareModel(model: ModelSettings): ModelSettings {
  return allow(model, {
    provider: "keep",
    id: model.provider === "local" ? fileNameOf : "keep",
    baseUrl: () => WITHHELD_URL,
    temperature: "keep",
    maxOutputTokens: "keep",
    timeoutMs: "keep",
    // A price may be one that was agreed in private. The costs are in the events.
    price: "drop",
    parallelToolCalls: "keep",
    reasoning: "keep",
    strict: "keep",
    toolSearch: "keep",
    toolChoice: shareToolChoice,
  });
}

const onOrOff = fields<{ on: boolean }>({ on: "keep" });
const retry = fields<Retry>({
  on: "keep",
  attempts: "keep",
  firstWaitMs: "keep",
  longestWaitMs: "keep",
});

export const shareGuards = fields<Guards>({
  validation: onOrOff,
  inventedParameters: onOrOff,
  repair: onOrOff,
  nearestNames: onOrOff,
  repeatedCalls: fields({ on: "keep", times: "keep" }),
  timeout: fields({ on: "keep", ms: "keep" }),
  parallel: fields({ on: "keep", atOnce: "keep" }),
  retry,
  fallbacks: onOrOff,
  cache: onOrOff,
  chaining: onOrOff,
  resultSize: fields({ on: "keep", characters: "keep" }),
  resultChecks: onOrOff,
  nudge: onOrOff,
  modelRetry: retry,
  shortlist: fields({
    on: "keep",
    tools: "keep",
    embeddings: (name) => name.replace(/(?<=^local:).*/, fileNameOf),
    // They are the project's cases, which this conversation never saw.
    questions: "drop",
  }),
  limits: fields({ steps: "keep", calls: "keep", depth: "keep", runMs: "keep", costUsd: "keep" }),
});

export const shareFault = fields<Fault>({
  kind: "keep",
  rate: "keep",
  toolId: "keep",
  atMost: "keep",
  ms: "keep",
});

function shareEdit(edit: Edit, { includeSystem }: ShareRules): Edit {
  const ofTool = { kind: "keep", toolId: "keep" } as const;
  switch (edit.kind) {
    case "describe":
      return allow(edit, { ...ofTool, was: "keep", text: "keep" });
    case "describe-parameter":
      return allow(edit, { ...ofTool, path: "keep", was: "keep", text: "keep" });
    case "rename":
      return allow(edit, { ...ofTool, name: "keep" });
    case "disable":
      return allow(edit, ofTool);
    case "constrain-parameter":
      return allow(edit, {
        ...ofTool,
        path: "keep",
        required: "keep",
        default: whole,
        enum: whole,
        pattern: "keep",
        format: "keep",
        remove: "keep",
      });
    case "examples":
      return allow(edit, { ...ofTool, examples: whole });
    case "options":
      return allow(edit, {
        ...ofTool,
        strict: "keep",
        deferLoading: "keep",
        cacheControl: (mark) => mark && allow(mark, { type: "keep", ttl: "keep" }),
      });
    case "instructions":
      return allow(edit, {
        kind: "keep",
        server: "keep",
        instructions: includeSystem ? "keep" : (text) => text && LEFT_OUT,
      });
    case "order":
      return allow(edit, { kind: "keep", toolIds: "keep" });
    case "system": {
      const prompt = includeSystem ? "keep" : (text: string) => text && LEFT_OUT;
      return allow(edit, { kind: "keep", was: prompt, text: prompt });
    }
    case "strict":
      return allow(edit, { kind: "keep" });
    case "shortlist":
      return allow(edit, { kind: "keep", count: "keep", questions: "drop" });
    case "merge":
      return allow(edit, {
        kind: "keep",
        name: "keep",
        description: "keep",
        parameter: "keep",
        branches: listOf<{ value: string; toolId: string }>({ value: "keep", toolId: "keep" }),
      });
  }
}

function shareHandler(handler: Handler, rules: ShareRules): Handler | undefined {
  // A mock holds answers that this conversation never saw, so it counts as source.
  if (!rules.includeSource || !rules.includeResults) return undefined;
  if (handler.kind === "manual") return allow(handler, { kind: "keep" });
  if (handler.kind !== "mock") return undefined;
  const result = inJson(rules.hideQuotes);
  return allow(handler, {
    kind: "keep",
    byArguments: listOf<MockHandler["byArguments"][number]>({
      arguments: whole,
      result,
      isError: "keep",
    }),
    result,
  });
}

function shareTool(tool: ToolSpec, rules: ShareRules): ToolSpec {
  const { includeSource } = rules;
  const settings: AllowList<ToolSettings> = {
    handler: (handler) => shareHandler(handler, rules),
    effect: "keep",
    needsApproval: "keep",
    timeoutMs: "keep",
    cacheMs: "keep",
    fallback: fields({ tool: "keep", arguments: whole }),
    dependsOn: listOf({ parameter: "keep", tool: "keep", field: "keep" }),
  };
  return allow(tool, {
    id: "keep",
    name: "keep",
    description: "keep",
    inputSchema: whole,
    outputSchema: whole,
    inputExamples: whole,
    strict: "keep",
    deferLoading: "keep",
    cacheControl: fields({ type: "keep", ttl: "keep" }),
    otherFields: "drop",
    writtenSchema: "drop",
    droppedByZod: "drop",
    place: includeSource
      ? fields({ sourceId: "keep", file: "keep", line: "keep", column: "keep" })
      : () => ({ sourceId: "shared" }),
    zod: includeSource ? "keep" : "drop",
    refinements: "drop",
    constrained: includeSource ? whole : "drop",
    implementation: "keep",
    isDescriptionPartial: "keep",
    usesFetch: "drop",
    native: "drop",
    hasToModelOutput: "drop",
    mockReason: "drop",
    settings: fields(settings),
    merged: fields({
      parameter: "keep",
      branches: listOf({ value: "keep", tool: (original) => shareTool(original, rules) }),
    }),
  });
}

/** Which parts of a run's setup a share may include. */
export function filterSetup(setup: RunSetup, rules: ShareRules): RunSetup {
  const { includeSource, includeSystem } = rules;
  const source = fields<Source>({
    kind: "keep",
    id: "keep",
    // The system prompt is often written in the source too.
    files: listOf({ path: "keep", isText: "keep", text: rules.hideQuotes }),
    folder: "keep",
    aliases: whole,
    zod: "keep",
    // Of an MCP server, only the list of its tools is shared.
    server: "drop",
    captured: "drop",
    native: "drop",
    // Which tools the files offer. The prompt is shared, or not, as the run's own.
    group: (group) =>
      group && {
        name: group.name,
        kind: group.kind,
        entries: group.entries,
        omitted: group.omitted,
        unread: [],
      },
  });
  return allow(setup, {
    sources: (sources) => (includeSource ? withoutServerBlocks(sources).map(source) : []),
    variant: "keep",
    edits: includeSource ? each((edit) => shareEdit(edit, rules)) : () => [],
    tools: each((tool) => shareTool(tool, rules)),
    hosts: "drop",
    system: includeSystem ? "keep" : (system) => system && LEFT_OUT,
    instructions: includeSystem ? "keep" : "drop",
    model: shareModel,
    guards: shareGuards,
    faults: each(shareFault),
  });
}
