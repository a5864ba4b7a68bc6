import { createResultCache } from "@/lib/agent/result-cache";
import { runTurn } from "@/lib/agent/run-turn";
import type { TurnInput } from "@/lib/agent/turn";
import type { EventOf, RunEvent } from "@/lib/domain/event";
import type { Fault } from "@/lib/domain/fault";
import { HARDENED } from "@/lib/domain/guard-presets";
import type { Guards } from "@/lib/domain/guards";
import type { Json, JsonObject } from "@/lib/domain/json";
import type { AssistantPart } from "@/lib/domain/message";
import type { StepReply, StepRequest, ToolChoice } from "@/lib/domain/model";
import { BUILTIN_MODEL } from "@/lib/domain/new-project";
import type { RunSetup } from "@/lib/domain/run";
import type { ToolSettings, ToolSpec } from "@/lib/domain/tool";
import type { HandlerError, Toolbox } from "@/lib/domain/toolbox";
import { validate } from "@/lib/schema/validate";
import { virtualClock } from "./virtual-clock";

type Context = {
  /** How many times this handler has run, this time included. */
  run: number;
  callId: string;
  wait: (ms: number) => Promise<void>;
  callTool: (name: string, input?: Json) => Promise<Json>;
};

type TestTool = ToolSettings & {
  inputSchema?: JsonObject;
  outputSchema?: JsonObject;
  /** Throw a `HandlerError` to fail. */
  execute?: (input: JsonObject, context: Context) => Json | Promise<Json>;
};

/** `[name, arguments]`; arguments given as a string are sent as they are. */
export type ScriptedCall = [name: string, input?: Json, truncated?: boolean];
type ScriptedReply = string | ScriptedCall[] | Partial<StepReply>;

export type Play = Partial<
  Pick<TurnInput, "approve" | "history" | "options" | "prompt" | "model" | "embed">
> & {
  tools: Record<string, TestTool>;
  /** After the last, the model answers "Done." */
  replies: ScriptedReply[];
  guards?: Partial<Guards>;
  faults?: Fault[];
  toolChoice?: ToolChoice;
  stopAt?: number;
  /** How long a person takes to answer a manual tool. */
  typesForMs?: number;
  edit?: (tools: ToolSpec[]) => ToolSpec[];
};

/** Runs the real loop on a scripted model, plain functions for handlers and a virtual clock. */
export async function playTurn(play: Play) {
  const clock = virtualClock();
  const events: RunEvent[] = [];
  const requests: StepRequest[] = [];
  const runs: { tool: string; input: JsonObject; callId: string; at: number; flushed: boolean }[] =
    [];
  let flushedUpTo = 0;
  const wait = (ms: number) => new Promise<void>((resolve) => clock.after(ms, resolve));

  const toolbox: Toolbox = {
    handlerOf: ({ settings }) => ({ kind: settings?.handler?.kind ?? "code", effect: "read" }),
    validateInput: async (tool, input) => validate(tool.inputSchema, input),
    validateOutput: async (tool, output) => validate(tool.outputSchema ?? {}, output),
    async execute({ id }, input, { callId, callTool }) {
      const start = events.findLastIndex(
        (event) => event.type === "call-attempt" && event.callId === callId,
      );
      runs.push({ tool: id, input, callId, at: clock.now(), flushed: start < flushedUpTo });
      try {
        const value = await play.tools[id]?.execute?.(input, {
          run: runs.filter(({ tool }) => tool === id).length,
          callId,
          wait,
          async callTool(name, childInput = {}) {
            const reply = await callTool(name, childInput);
            if (!reply.ok) throw reply.error;
            return reply.value;
          },
        });
        return { ok: true, value: value === undefined ? "fine" : value };
      } catch (error) {
        return { ok: false, error: { message: "It failed.", ...(error as Partial<HandlerError>) } };
      }
    },
  };

  const specs = Object.entries(play.tools).map(
    ([name, { inputSchema, outputSchema, execute: _, ...settings }]): ToolSpec => ({
      id: name,
      name,
      description: "",
      inputSchema: inputSchema ?? { type: "object", additionalProperties: true },
      outputSchema,
      place: { sourceId: "test" },
      implementation: "code",
      settings,
    }),
  );
  const setup: RunSetup = {
    sources: [],
    variant: "",
    edits: [],
    tools: play.edit?.(specs) ?? specs,
    system: "",
    model: { ...BUILTIN_MODEL, toolChoice: play.toolChoice },
    guards: { ...HARDENED, ...play.guards },
    faults: play.faults ?? [],
  };
  const stop = new AbortController();
  if (play.stopAt !== undefined) clock.after(play.stopAt, () => stop.abort());

  await clock.drive(
    runTurn({
      setup,
      options: play.options ?? { seed: 1 },
      history: play.history ?? [],
      prompt: play.prompt ?? "Go.",
      embed: play.embed,
      model: play.model ?? {
        async step(request) {
          const turn = requests.push(request);
          return replyOf(play.replies[turn - 1] ?? "Done.", turn);
        },
      },
      toolbox,
      cache: createResultCache(),
      log: {
        emit: (draft) => events.push({ ...draft, seq: events.length, at: clock.now() }),
        async flush() {
          flushedUpTo = events.length;
        },
      },
      signal: stop.signal,
      approve: play.approve ?? (async () => true),
      askForResult: async () =>
        wait(play.typesForMs ?? 0).then(() => ({ ok: true, value: "typed" })),
      clock,
    }),
  );

  const all = <Type extends RunEvent["type"]>(type: Type) =>
    events.filter((event): event is EventOf<Type> => event.type === type);
  const ends = all("call-start").flatMap(({ callId }) =>
    all("call-end").filter((end) => end.callId === callId),
  );
  return {
    setup,
    events,
    requests,
    runs,
    all,
    /** In the order that the calls started. */
    ends,
    outcomes: ends.map(({ outcome }) => outcome),
    notices: all("notice").map(({ kind }) => kind),
    end: all("run-end")[0],
  };
}

function replyOf(scripted: ScriptedReply, turn: number): StepReply {
  const reply: StepReply = { parts: [], finish: "stop", usage: {}, notices: [] };
  if (typeof scripted === "string") return { ...reply, parts: [{ type: "text", text: scripted }] };
  if (!Array.isArray(scripted)) return { ...reply, ...scripted };
  const parts = scripted.map(
    ([name, input = {}, truncated], index): AssistantPart => ({
      type: "call",
      id: `c${turn}_${index}`,
      name,
      arguments: typeof input === "string" ? input : JSON.stringify(input),
      truncated,
    }),
  );
  return { ...reply, parts };
}
