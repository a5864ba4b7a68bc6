import { hash } from "node:crypto";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { Finish, Provider } from "@/lib/domain/model";
import type { Run } from "@/lib/domain/run";
import { stringifyJson } from "@/lib/utils/json";
import { historyOf } from "../history";
import { type Mask, maskValue } from "../share/mask";
import { failureFlag } from "../timeline/flags";
import type { CallRow, StepRow } from "../timeline/rows";
import { timelineOf } from "../timeline/timeline";
import { genAiMessage, genAiParts, genAiTool } from "./genai-content";

const [INTERNAL, CLIENT] = [1, 3];
const STATUS_ERROR = 2;

const PROVIDER_NAMES: Partial<Record<Provider, string>> = {
  "openai-chat": "openai",
  google: "gcp.gemini",
};
const FINISH_REASONS: Partial<Record<Finish, string>> = {
  "tool-calls": "tool_call",
  "content-filter": "content_filter",
};

type Attribute = string | number | boolean | string[] | undefined;

type Span = {
  /** Unique in the run. */
  key: string;
  parent?: string;
  name: string;
  kind: number;
  from: number;
  to: number;
  attributes: Record<string, Attribute>;
  /** What people, models and tools wrote. */
  content: () => Record<string, Json | undefined>;
  error?: { type: string; message?: string };
};

const ROOT = "run";

function encode(key: string, value: NonNullable<Attribute>): Json {
  if (Array.isArray(value))
    return { arrayValue: { values: value.map((each) => encode(key, each)) } };
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  return /(?:tokens|attempts)$/.test(key)
    ? { intValue: `${Math.round(value)}` }
    : { doubleValue: value };
}

function attributeList(attributes: Record<string, Attribute>): Json[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: encode(key, value) },
  );
}

const faultsOf = ({ notices }: StepRow | CallRow): string[] | undefined => {
  const kinds = notices.filter(({ from }) => from === "fault").map(({ kind }) => kind);
  return kinds.length > 0 ? kinds : undefined;
};

function stepSpan(turns: Run[], run: Run, step: StepRow, isFirst: boolean): Span {
  const { model, system, tools } = run.setup;
  const { end } = step;
  const finish = end && (FINISH_REASONS[end.finish] ?? end.finish);
  const before = () => [
    ...turns.slice(0, -1).flatMap(({ events }) => events),
    ...run.events.slice(0, step.start.seq),
  ];
  return {
    key: step.key,
    parent: ROOT,
    name: `chat ${model.id}`.trim(),
    kind: CLIENT,
    from: step.start.at,
    to: end?.at ?? step.start.at,
    error: end?.error && { type: end.error.kind, message: end.error.message },
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.request.temperature": model.temperature,
      "gen_ai.request.max_tokens": model.maxOutputTokens,
      "gen_ai.response.finish_reasons": finish && [finish],
      "gen_ai.usage.input_tokens": end?.usage.inputTokens,
      "gen_ai.usage.output_tokens": end?.usage.outputTokens,
      "gen_ai.usage.cache_read.input_tokens": end?.usage.cachedTokens,
      "gen_ai.usage.cache_creation.input_tokens": end?.usage.cacheWriteTokens,
      "gen_ai.usage.reasoning.output_tokens": end?.usage.reasoningTokens,
      "whetstone.injected": faultsOf(step),
    },
    content: () => ({
      "gen_ai.system_instructions": system ? [{ type: "text", content: system }] : undefined,
      "gen_ai.tool.definitions": isFirst ? tools.map(genAiTool) : undefined,
      "gen_ai.input.messages": historyOf(before()).map(genAiMessage),
      "gen_ai.output.messages": end && [
        { role: "assistant", parts: genAiParts(end.parts), finish_reason: finish ?? "" },
      ],
    }),
  };
}

/** One span covers a call and its retries. */
function callSpan(call: CallRow, parent = ROOT): Span {
  const { start, end, attempts } = call;
  const failure = end && failureFlag(end);
  return {
    key: call.key,
    parent,
    name: `execute_tool ${start.name}`,
    kind: INTERNAL,
    from: start.at,
    to: end?.at ?? start.at,
    error: failure && { type: end.outcome, message: failure.message },
    attributes: {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": start.name,
      "gen_ai.tool.call.id": start.callId,
      "gen_ai.tool.type": "function",
      "whetstone.attempts": attempts.length,
      "whetstone.handler": attempts.at(-1)?.start.handler,
      "whetstone.injected": faultsOf(call),
    },
    content: () => ({
      "gen_ai.tool.call.arguments": start.arguments ?? start.rawArguments,
      "gen_ai.tool.call.result": end?.outcome === "ok" ? end.result : undefined,
    }),
  };
}

/** The last of these turns as one trace, in OTLP's JSON. Content needs the earlier turns too. */
export function genAiSpans(turns: Run[], options: { content: boolean; mask: Mask }): JsonObject[] {
  const run = turns.at(-1);
  if (!run) return [];
  const { rows, end, untimed } = timelineOf(run.events);
  const { model, variant } = run.setup;
  const callKeys = new Map<string | undefined, string>();
  const spans: Span[] = [
    {
      key: ROOT,
      name: "invoke_agent whetstone",
      kind: INTERNAL,
      from: 0,
      to: run.events.at(-1)?.at ?? 0,
      error:
        end && end.status !== "completed" ? { type: end.status, message: end.reason } : undefined,
      attributes: {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": "whetstone",
        "whetstone.run.id": run.id,
        "whetstone.variant": variant,
      },
      content: () => ({}),
    },
  ];
  for (const row of rows) {
    if (row.kind === "step") spans.push(stepSpan(turns, run, row, spans.length === 1));
    if (row.kind !== "call") continue;
    spans.push(callSpan(row, callKeys.get(row.start.parentId)));
    callKeys.set(row.start.callId, row.key);
  }

  const idOf = (key: string, length = 16): string =>
    hash("sha256", `${run.id} ${key}`).slice(0, length);
  const nanos = (at: number): string =>
    `${BigInt(Math.round((run.startedAt + (untimed ? 0 : at)) * 1000)) * 1000n}`;
  return spans.map(({ key, parent, name, kind, from, to, attributes, content, error }) => {
    const texts = Object.entries(options.content ? maskValue(content(), options.mask) : {}).map(
      ([name, value]) => [name, typeof value === "string" ? value : stringifyJson(value)],
    );
    // An error's message may quote the arguments, so it is content too.
    const message =
      options.content && error?.message ? { message: options.mask(error.message) } : undefined;
    const facts = {
      ...attributes,
      ...(attributes["gen_ai.tool.type"] === undefined && {
        "gen_ai.provider.name": PROVIDER_NAMES[model.provider] ?? model.provider,
        "gen_ai.request.model": model.id,
      }),
      "gen_ai.conversation.id": turns[0]?.id,
      "error.type": error?.type,
      "whetstone.untimed": untimed || undefined,
    };
    return {
      traceId: idOf("trace", 32),
      spanId: idOf(key),
      ...(parent && { parentSpanId: idOf(parent) }),
      name: options.mask(name),
      kind,
      startTimeUnixNano: nanos(from),
      endTimeUnixNano: nanos(to),
      attributes: attributeList({
        ...maskValue(facts, options.mask),
        ...Object.fromEntries(texts),
      }),
      status: error ? { code: STATUS_ERROR, ...message } : {},
    };
  });
}

/** The body of an OTLP request, which is also a line of a collector's file. */
export function otlpRequest(spans: JsonObject[]): JsonObject {
  const resource = { attributes: attributeList({ "service.name": "whetstone" }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: "whetstone" }, spans }] }] };
}
