import { createRequire } from "node:module";
import type { Socket } from "node:net";
import { LIMITS } from "@/lib/domain/limits";
import type { Answer, FailedAnswer } from "@/lib/sandbox/protocol";
import type { Caller, Session } from "@/lib/sandbox/session";
import { spawnGroup } from "@/lib/utils/process-group";
import type { NodeProject } from "./node-project";
import type { FromProcess, LoadPlan, ToProcess } from "./protocol";

export type ToolProcess = Pick<Session, "request" | "isAlive"> & {
  /** Set while it may be stuck. It resolves when the process has answered, or has been stopped. */
  doubt: () => Promise<void> | undefined;
  /** Ends it once no request is pending. */
  retire: () => Promise<void>;
  stop: () => Promise<void>;
};

type Pending = Caller & { isCall: boolean; settle: (answer: Answer<unknown>) => void };

/** How long after a call was given up its process may take to show that it is not stuck. */
const PONG_MS = 1_000;
/** How often, and how patiently, a process that runs no call is checked while a request waits. */
const CHECK_MS = 5_000;
const NODE_FLAGS = ["--experimental-import-meta-resolve", "--no-warnings"];

function failure(code: string, message: string): FailedAnswer {
  return { ok: false, error: { code, message } };
}

const ABORTED = failure("ABORT_ERR", "The call was aborted.");
const STOPPED = failure("NATIVE_STOPPED", "The tools' process was stopped.");
const STUCK = failure(
  "NATIVE_STUCK",
  "The tools' process was stopped, because the code kept it busy past the time limit. Look for an endless loop.",
);
const NEVER_LOADED = failure(
  "NATIVE_STUCK",
  `The code had not loaded after ${LIMITS.nativeLoadMs / 1000} s. Look for an endless loop or wait at its top level.`,
);

/** Starts a Node process that loads the plan. It never keeps Whetstone running while it is idle. */
export function startToolProcess(
  plan: LoadPlan,
  { cwd, env }: NodeProject,
  onLoaded: (files: string[]) => void,
): ToolProcess {
  const main = createRequire(import.meta.url).resolve("#dist/native/main.js");
  const group = spawnGroup(process.execPath, [...NODE_FLAGS, main], {
    cwd,
    env: env as NodeJS.ProcessEnv,
    stdio: ["ignore", "pipe", "pipe", "ipc", "pipe"],
  });
  const { child } = group;
  const pending = new Map<number, Pending>();
  const keepAlive = setInterval(checkBetweenCalls, CHECK_MS).unref();
  const loadTimer = setTimeout(end, LIMITS.nativeLoadMs, NEVER_LOADED).unref();
  let ping: { answered: Promise<void>; settle: () => void } | undefined;
  let isLoaded = false;
  let lastId = 0;
  let ended: FailedAnswer | undefined;
  let onIdle = (): void => {};

  function send(message: ToProcess): void {
    // If the process has gone, `closed` says why.
    child.send(message, () => {});
  }

  function end(reason: FailedAnswer): Promise<void> {
    ended ??= reason;
    for (const timer of [keepAlive, loadTimer]) clearTimeout(timer);
    ping?.settle();
    for (const request of pending.values()) request.settle(ended);
    return group.stop();
  }

  function stopIfStuck(waitMs: number): void {
    if (!isLoaded || ended || ping) return;
    const timer = setTimeout(end, waitMs, STUCK);
    let onAnswer = (): void => {};
    const answered = new Promise<void>((resolve) => (onAnswer = resolve));
    function settle(): void {
      clearTimeout(timer);
      ping = undefined;
      onAnswer();
    }
    ping = { answered, settle };
    send({ type: "ping" });
  }

  const calls = (): Pending[] => [...pending.values()].filter(({ isCall }) => isCall);

  /** A loop in a timer or in a schema belongs to no call, so no call's timeout would end it. */
  function checkBetweenCalls(): void {
    if (pending.size > 0 && calls().length === 0) stopIfStuck(CHECK_MS);
  }

  function onMessage(message: FromProcess): void {
    switch (message.type) {
      case "answer":
        pending.get(message.id)?.settle(message.answer);
        break;
      case "log":
        pending.get(message.id)?.onLog?.(message.level, message.text);
        break;
      case "wait": {
        const { ticket, service } = message;
        const called = pending.get(service.request)?.callTool?.(service.tool, service.input);
        const late = failure("NO_CALL", "callTool was used after its call had ended.");
        void Promise.resolve(called ?? late).then((reply) =>
          send({ type: "resume", ticket, reply }),
        );
        break;
      }
      case "loaded":
        isLoaded = true;
        clearTimeout(loadTimer);
        onLoaded(message.files);
        break;
      case "pong":
        ping?.settle();
    }
  }

  /** What a tool's own subprocess or addon writes names no call, so it is shown only if one is running. */
  function onOutput(level: "log" | "error", text: string): void {
    const [call, another] = calls();
    if (!another) call?.onLog?.(level, text.slice(0, LIMITS.logLineLength).trimEnd());
  }

  child.on("message", onMessage);
  child.on("error", (error) => void end(failure("NATIVE_CRASHED", error.message)));
  child.stdout?.setEncoding("utf8").on("data", (text: string) => onOutput("log", text));
  child.stderr?.on("data", (text: string) => onOutput("error", text));
  void group.closed.then((how) =>
    end(failure("NATIVE_CRASHED", `The tools' process ${how}. ${group.stderr()}`.trim())),
  );
  for (const handle of [child, child.channel, ...child.stdio]) (handle as Socket | null)?.unref();
  send({ type: "load", plan });

  const request: Session["request"] = (type, body, caller = {}) =>
    new Promise((resolve) => {
      const { signal } = caller;
      if (ended || signal?.aborted) return resolve(ended ?? ABORTED);
      const id = ++lastId;
      function settle(answer: Answer<unknown>): void {
        pending.delete(id);
        signal?.removeEventListener("abort", abort);
        resolve(answer as Parameters<typeof resolve>[0]);
        if (pending.size > 0) return;
        keepAlive.unref();
        onIdle();
      }
      function abort(): void {
        settle(ABORTED);
        send({ type: "abort", id });
        stopIfStuck(PONG_MS);
      }
      pending.set(id, { ...caller, isCall: type === "execute", settle });
      keepAlive.ref();
      signal?.addEventListener("abort", abort);
      send({ type, id, ...body } as ToProcess);
    });

  return {
    request,
    isAlive: () => !ended,
    doubt: () => ping?.answered,
    stop: () => end(STOPPED),
    async retire() {
      if (pending.size > 0) await new Promise<void>((resolve) => (onIdle = resolve));
      await end(STOPPED);
    },
  };
}
