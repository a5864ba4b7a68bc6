import { RunEvent } from "@/lib/domain/event";
import type { AssistantPart } from "@/lib/domain/message";
import type { ModelSettings } from "@/lib/domain/model";
import type { Run, RunSetup } from "@/lib/domain/run";
import { LEFT_OUT, type ShareContents } from "@/lib/domain/share";
import type { ToolSettings, ToolSpec } from "@/lib/domain/tool";
import { lastWordAt, type Mask, maskStream, maskValue } from "./mask";
import { createOmitter } from "./omit";

/** Stands for a base URL that a share does not reveal. */
export const WITHHELD_URL = "";

export type ShareRules = Partial<ShareContents> & { mask: Mask };

// Everything here names what may leave, so a field added elsewhere stays private until it is listed.
export function pick<Value extends object, Key extends keyof Value>(
  value: Value,
  keys: Key[],
): Pick<Value, Key> {
  const present = keys.filter((key) => value[key] !== undefined);
  return Object.fromEntries(present.map((key) => [key, value[key]])) as Pick<Value, Key>;
}

export function shareModel(model: ModelSettings): ModelSettings {
  return {
    ...pick(model, ["provider", "id", "temperature", "maxOutputTokens"]),
    ...pick(model, ["parallelToolCalls", "strict", "toolChoice"]),
    // The path of a model's file says who the user is.
    ...(model.provider === "local" && { id: model.id.replace(/^.*[\\/]/, "") }),
    ...(model.baseUrl !== undefined ? { baseUrl: WITHHELD_URL } : {}),
  };
}

function shareSettings(settings: ToolSettings, rules: ShareRules): ToolSettings {
  const withMock = rules.includeSource && rules.includeResults !== false;
  return {
    ...pick(settings, ["effect", "needsApproval", "timeoutMs", "cacheMs", "fallback", "dependsOn"]),
    // A mock holds answers that this conversation never saw, so it counts as source.
    ...(withMock && ["mock", "manual"].includes(settings.handler?.kind ?? "")
      ? { handler: settings.handler }
      : {}),
  };
}

function shareTool(tool: ToolSpec, rules: ShareRules): ToolSpec {
  const { merged, settings } = tool;
  return {
    ...pick(tool, ["id", "name", "description", "inputSchema", "outputSchema", "implementation"]),
    ...(rules.includeSource ? pick(tool, ["place", "zod"]) : { place: { sourceId: "shared" } }),
    settings: settings && shareSettings(settings, rules),
    merged: merged && {
      parameter: merged.parameter,
      branches: merged.branches.map(({ value, tool: original }) => ({
        value,
        tool: shareTool(original, rules),
      })),
    },
  };
}

function shareSetup(setup: RunSetup, rules: ShareRules): RunSetup {
  const { includeSource, includeSystem = true } = rules;
  return {
    ...pick(setup, ["variant", "guards", "faults"]),
    system: includeSystem ? setup.system : setup.system && LEFT_OUT,
    // No host and no server's address: of a server, only the list of its tools.
    sources: includeSource
      ? setup.sources.map((source) => pick(source, ["kind", "id", "files", "aliases", "zod"]))
      : [],
    edits: includeSource ? setup.edits : [],
    tools: setup.tools.map((tool) => shareTool(tool, rules)),
    model: shareModel(setup.model),
  };
}

/** What a provider hands back to itself is no part of the conversation, and names its origin. */
function shareParts(parts: AssistantPart[]): AssistantPart[] {
  return parts.map(({ providerState: _, ...part }) => part);
}

/** Masks one whole or light event. Its contract is the list of what may leave. */
export function shareEvent(stored: RunEvent, mask: Mask): RunEvent {
  const event = RunEvent.parse(stored);
  if (event.type === "step-end") event.parts = shareParts(event.parts);
  for (const message of event.type === "history" ? event.messages : []) {
    if (message.role === "assistant") message.parts = shareParts(message.parts);
  }
  if (event.type === "call-end" && event.fullLength !== undefined) {
    // An opening may end inside a key, with too little of it left to recognise.
    for (const field of ["result", "sent"] as const) {
      const opening = event[field];
      if (typeof opening === "string") event[field] = opening.slice(0, lastWordAt(opening));
    }
  }
  return maskValue(event, mask);
}

/** Masks one run's events. It must be given all of them, in order, since a key may span deltas. */
export function createEventSharer(mask: Mask): (event: RunEvent) => RunEvent {
  const streams = new Map<string, Mask>();
  return (event) => {
    if (event.type === "step-retry" || event.type === "step-end") streams.clear();
    if (event.type !== "step-delta") return shareEvent(event, mask);
    const key = `${event.part} ${event.call}`;
    const stream = streams.get(key) ?? maskStream(mask);
    streams.set(key, stream);
    return shareEvent({ ...event, text: stream(event.text) }, mask);
  };
}

/** All that a share reveals of a run, whether a page, a stream, a file or a fork carries it. */
export function shareRun(run: Run, rules: ShareRules): Run {
  const { mask } = rules;
  const omit = createOmitter(rules, run.parent !== undefined);
  return {
    ...pick(run, ["version", "id", "parent", "startedAt"]),
    options: pick(run.options, ["seed", "offer", "firstStep"]),
    setup: maskValue(shareSetup(run.setup, rules), mask),
    events: run.events.map(omit).map(createEventSharer(mask)),
  };
}
