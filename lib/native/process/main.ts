// The process in which `--native` runs the user's code.
import "./vm-host";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { Json } from "@/lib/domain/json";
import type { HandlerReply } from "@/lib/domain/toolbox";
import type { VmRequest } from "@/lib/sandbox/protocol";
import { exactArguments, issuesIn, resultOfNestedCall } from "@/lib/sandbox/vm/call-values";
import { toFailedAnswer } from "@/lib/sandbox/vm/failure";
import { toJson } from "@/lib/sandbox/vm/to-json";
import type { LoadPlan, ToProcess } from "../protocol";
import { activity, currentCall, running, send } from "./channel";
import { byKey, describe } from "./describe";
import { type LoadedTools, loadTools } from "./load-tools";
import { loadedFiles } from "./loader";
import type { NativeTool } from "./native-tool";
import { log, replaceStandardStreams } from "./standard-streams";
import { noteFailure } from "./start-up";
import { compileFrom } from "./vm-host";

type Ready = LoadedTools & { plan: LoadPlan; keyed: Map<string, NativeTool> };

const nestedCalls = new Map<number, (reply: HandlerReply) => void>();
let lastTicket = 0;
let ready: Promise<Ready>;

async function load(plan: LoadPlan): Promise<Ready> {
  compileFrom(plan.root);
  // Without the channel, Node says when the code has nothing left to do.
  process.channel?.unref();
  const loaded = await activity.run("loading", loadTools, plan).catch((error): LoadedTools => {
    noteFailure(error);
    return { tools: [], broken: [] };
  });
  process.channel?.ref();
  send({ type: "loaded", files: loadedFiles() });
  return { ...loaded, plan, keyed: byKey(loaded.tools) };
}

async function callTool(request: number, tool: unknown, input: unknown = {}): Promise<unknown> {
  const ticket = ++lastTicket;
  const reply = new Promise<HandlerReply>((resolve) => nestedCalls.set(ticket, resolve));
  const service = { name: "callTool", request, tool: String(tool), input: toJson(input) } as const;
  send({ type: "wait", ticket, service });
  return resultOfNestedCall(await reply.finally(() => nestedCalls.delete(ticket)));
}

async function answer(request: VmRequest, signal: AbortSignal): Promise<unknown> {
  const loaded = await ready;
  if (request.type === "describe") return describe(loaded, loaded.plan);
  const tool = loaded.keyed.get(request.tool);
  if (!tool) throw new Error(`The code did not define \`${request.tool}\` this time.`);
  if (request.type === "validate") return issuesIn(tool.validator, request.input);
  const given = await exactArguments(tool.validator, request.input);
  // The call may have been given up while the code was loading.
  signal.throwIfAborted();
  const { id, callId } = request;
  return new Promise<Json | undefined>((resolve, fail) =>
    activity.run({ id, lines: 0, fail }, () => {
      const nested = (name: unknown, input: unknown) => callTool(id, name, input);
      const call = { ...given, callId, signal, callTool: nested, context: loaded.context ?? {} };
      Promise.resolve(tool.run?.(call)).then(resolve, fail);
    }),
  );
}

function receive(message: ToProcess): void {
  if (message.type === "load") ready = load(message.plan);
  else if (message.type === "ping") send({ type: "pong" });
  else if (message.type === "abort") running.get(message.id)?.abort();
  else if (message.type === "resume") nestedCalls.get(message.ticket)?.(message.reply);
  else {
    const { id } = message;
    const controller = new AbortController();
    if (message.type === "execute") running.set(id, controller);
    void answer(message, controller.signal)
      .then((value) => ({ ok: true as const, value }), toFailedAnswer)
      .catch(toFailedAnswer)
      .then((reply) => {
        running.delete(id);
        send({ type: "answer", id, answer: reply });
      });
  }
}

/** Node would end here. Only the call that threw fails, so that other conversations go on. */
function onUncaught(error: unknown): void {
  const call = currentCall();
  if (call) log("error", `Nothing caught this, so it would end your application: ${error}`);
  (call?.fail ?? noteFailure)(error);
}

const lifeline = createRequire(import.meta.url).resolve("#dist/native/lifeline.js");
new Worker(lifeline, { execArgv: [], env: {} }).unref();
replaceStandardStreams();
process.on("uncaughtException", onUncaught).on("unhandledRejection", onUncaught);
process.on("message", receive);
