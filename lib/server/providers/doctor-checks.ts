import { randomUUID } from "node:crypto";
import type { CallPart, Message } from "@/lib/domain/message";
import type { ModelSettings, StepReply, StepRequest } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import { apiOf, PROVIDERS } from "@/lib/models/providers";
import { validate } from "@/lib/schema/validate";
import { describedCallNotice } from "@/lib/trace/described-call";
import { textOf } from "@/lib/trace/summary";
import { parseJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";

/** `failed` is for what would break a run, and `warning` for what may only be this model's choice. */
export type Finding = { status: "ok" | "warning" | "failed" | "skipped"; detail: string };

/** One model call, which throws its error. */
export type Ask = (
  request: Partial<StepRequest> & Pick<StepRequest, "messages">,
  settings?: Partial<ModelSettings>,
) => Promise<StepReply & { pieces: number }>;

const ok = (detail: string): Finding => ({ status: "ok", detail });
const warning = (detail: string): Finding => ({ status: "warning", detail });
const failed = (detail: string): Finding => ({ status: "failed", detail });
const skipped = (detail: string): Finding => ({ status: "skipped", detail });

const user = (text: string): Message[] => [{ role: "user", text }];
const callsIn = ({ parts }: StepReply): CallPart[] => parts.filter((part) => part.type === "call");

const WEATHER: ToolSpec = {
  id: "get_weather",
  name: "get_weather",
  description: "Gives the current weather in one city.",
  inputSchema: {
    type: "object",
    properties: {
      city: { type: "string", description: "The city's name" },
      unit: { type: "string", enum: ["celsius", "fahrenheit"] },
    },
    required: ["city", "unit"],
    additionalProperties: false,
  },
  place: { sourceId: "doctor" },
  implementation: "none",
};
const tools = [WEATHER];
const TWO_CITIES = user("What is the weather in Oslo and in Lima, in celsius?");

function isValid({ name, arguments: text, rejected }: CallPart): boolean {
  const input = parseJson(text);
  if (rejected !== undefined || name !== WEATHER.name || input === undefined) return false;
  return validate(WEATHER.inputSchema, input).length === 0;
}

export async function checkStreaming(ask: Ask): Promise<Finding> {
  const { pieces, usage } = await ask({ messages: user("Count from 1 to 12.") });
  if (pieces === 0) return failed("The reply was empty.");
  if (pieces === 1) return warning("The reply came in one piece. A proxy may be holding it back.");
  const came = `The reply came in ${plural(pieces, "piece")}`;
  return usage.inputTokens
    ? ok(`${came}, with token counts.`)
    : warning(`${came}, with no token counts, so costs are estimated.`);
}

export const askForCalls = (ask: Ask): ReturnType<Ask> => ask({ messages: TWO_CITIES, tools });

export function checkCall(reply: StepReply): Finding {
  const calls = callsIn(reply);
  if (calls.length > 0) {
    return calls.every(isValid)
      ? ok("The model called the tool, with valid arguments.")
      : warning("The model called a tool, but its arguments do not fit the schema.");
  }
  const notice = describedCallNotice(reply.parts, [WEATHER.name]);
  return failed(notice?.message ?? "The model made no call. Check that it supports tools.");
}

export function checkParallelCalls(reply: StepReply | undefined): Finding {
  const { length } = reply ? callsIn(reply) : [];
  if (length === 0) return skipped("There was no call.");
  return length > 1
    ? ok(`Two cities gave ${plural(length, "call")} in one reply.`)
    : warning("Two cities gave one call. The model or the server may make one at a time.");
}

export async function checkResults(ask: Ask, reply: StepReply | undefined): Promise<Finding> {
  const calls = reply ? callsIn(reply) : [];
  if (!reply || calls.length === 0) return skipped("There was no call.");
  const content = { degrees: 17 };
  const results = calls.map(({ id, name }) => ({ callId: id, name, isError: false, content }));
  const turn: Message[] = [
    { role: "assistant", parts: reply.parts },
    { role: "tool", results },
  ];
  const next = await ask({ messages: [...TWO_CITIES, ...turn], tools });
  if (textOf(next.parts, "text").includes("17")) return ok("The answer uses the tool's result.");
  return callsIn(next).length > 0
    ? ok("The result was accepted, and the model made another call.")
    : warning("The result was accepted, but the answer does not use it.");
}

export async function checkStrict(ask: Ask, settings: ModelSettings): Promise<Finding> {
  if (!PROVIDERS[apiOf(settings)].strictTarget) return skipped("This API has no strict mode.");
  const messages = user('Call get_weather for Oslo, with unit set to exactly "kelvin".');
  const calls = callsIn(await ask({ messages, tools, toolChoice: "required" }, { strict: true }));
  if (calls.length === 0) return warning("It was accepted, but the model made no call to check.");
  return calls.every(isValid)
    ? ok("Asked for a value that the schema forbids, the model kept to the schema.")
    : warning("It was accepted but not enforced: the arguments break the schema.");
}

export async function checkReasoning(ask: Ask, settings: ModelSettings): Promise<Finding> {
  const { reasoning = "low" } = settings;
  if (reasoning === "none" || settings.provider === "local") return skipped("Reasoning is off.");
  const messages = user("How many primes lie between 200 and 240? Give only the number.");
  const { parts, usage, notices } = await ask({ messages }, { reasoning });
  const shown = textOf(parts, "reasoning").length;
  if (shown > 0)
    return ok(`At ${reasoning}, the model showed ${plural(shown, "character")} of it.`);
  if (usage.reasoningTokens) {
    return ok(
      `At ${reasoning}, the model spent ${plural(usage.reasoningTokens, "token")}, unseen.`,
    );
  }
  if (/<\/?think>/.test(textOf(parts, "text"))) {
    return warning("The reasoning came inside the answer. Check the server's reasoning parser.");
  }
  const isRefused = notices.some(({ kind }) => kind === "effort-refused");
  return skipped(
    isRefused ? "This model does not reason." : `At ${reasoning}, the model gave none.`,
  );
}

/** Hosted providers cache nothing shorter than 4,096 tokens for some models. A line has about ten. */
const CACHED_LINES = { hosted: 550, local: 20 };

export async function checkCache(ask: Ask, isLocal: boolean): Promise<Finding> {
  const length = CACHED_LINES[isLocal ? "local" : "hosted"];
  const lines = Array.from(
    { length },
    (_, at) => `Shelf ${at} holds the parts for order ${at * 7}.`,
  );
  // An earlier check's cache must not answer this one.
  const system = [`Stock list ${randomUUID()}.`, ...lines].join("\n");
  const request = { system, messages: user("Say OK."), repeats: "tools" as const };
  const [first, second] = [await ask(request), await ask(request)];
  const { cachedTokens, inputTokens = 0 } = second.usage;
  if (cachedTokens) {
    const { cacheWriteTokens: wrote } = first.usage;
    const written = wrote ? ` The first wrote ${wrote.toLocaleString("en")}.` : "";
    return ok(
      `A repeated request read ${cachedTokens.toLocaleString("en")} of ${plural(inputTokens, "token")} from the cache.${written}`,
    );
  }
  return (isLocal ? skipped : warning)(
    "The server reported no cached tokens for a repeated request.",
  );
}
