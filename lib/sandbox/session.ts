import { LIMITS } from "@/lib/domain/limits";
import type { HandlerContext, HandlerReply } from "@/lib/domain/toolbox";
import { megabytes } from "@/lib/utils/phrases";
import { locationIn } from "./location";
import type { ExitReason, Pool } from "./pool";
import type {
  Answer,
  FailedAnswer,
  FromVm,
  HttpRequest,
  Location,
  Requests,
  Service,
  ToVm,
} from "./protocol";
import { LOADING, type VmStart } from "./thread/messages";

/** How long a module may wait, at its top level, before it has loaded. */
const LOAD_MS = 5_000;
const BUSY = `The code ran for ${LIMITS.sandboxBusyMs / 1000} s without pausing and was stopped`;

export type Caller = Partial<Pick<HandlerContext, "signal" | "callTool" | "onLog">> & {
  fetch?: (request: HttpRequest, signal: AbortSignal) => Promise<HandlerReply>;
};
export type SessionAnswer<Value> = Answer<Value> & { location?: Location };

/** One loaded source, with its module state. Its promises never reject. */
export type Session = {
  request: <Type extends keyof Requests>(
    type: Type,
    body: Requests[Type]["send"],
    caller?: Caller,
  ) => Promise<SessionAnswer<Requests[Type]["answer"]>>;
  /** False after `close`, or after a time or memory limit has ended it. */
  isAlive: () => boolean;
  close: () => void;
};

type Stop = FailedAnswer & { location?: Location };
type Pending = Caller & { settle: (answer: SessionAnswer<unknown>) => void };

function stop(code: string, message: string, location?: Location): Stop {
  return { ok: false, error: { code, message }, location };
}

function timedOut(location?: Location): Stop {
  const where = location ? ` at ${location.file}:${location.line}` : "";
  return stop("SANDBOX_BUSY", `${BUSY}${where}. Look for an endless loop.`, location);
}

function stopFor({ cause, detail }: ExitReason): Stop {
  if (cause === "watchdog") return timedOut();
  if (cause === "closed") return stop("SANDBOX_CLOSED", "The sandbox was closed.");
  if (cause === "fault") return stop("SANDBOX_CRASHED", `The sandbox crashed: ${detail}`);
  const limit = megabytes(LIMITS.sandboxMemoryBytes);
  return stop("SANDBOX_MEMORY", `The code used more than ${limit} of memory and was stopped.`);
}

const NEVER_LOADED = stop(
  "SANDBOX_BUSY",
  `The code was still waiting at its top level after ${LOAD_MS / 1000} s.`,
);
const NO_FETCH = stop(
  "NO_CALL",
  "`fetch`, which works only during a call to a handler that uses it by name",
);
const TOO_MANY_FETCHES = stop(
  "EINVAL",
  `At most ${LIMITS.fetchesAtOnce} requests can be under way at once.`,
);
const ABORTED = stop("ABORT_ERR", "The call was aborted.");

export function openSession(pool: Pool, start: VmStart): Session {
  const pending = new Map<number, Pending>();
  const timers = new Map<number, NodeJS.Timeout>();
  const fetches = new Map<number, AbortController>();
  let lastId = LOADING;
  let ended: Stop | undefined;
  let isLoaded = false;
  let loadTimer: NodeJS.Timeout | undefined;
  // Keeps Node running while a request is pending. The VM's own timers never do.
  const keepAlive = setInterval(() => {}, 2 ** 30).unref();
  const vm = pool.open(start, { onMessage, onExit: (reason) => end(stopFor(reason)) });

  function send(owner: number, message: ToVm): void {
    vm.send({ owner, json: JSON.stringify(message) });
  }

  function end(reason: Stop): void {
    if (ended) return;
    ended = reason;
    vm.close();
    for (const timer of [...timers.values(), keepAlive, loadTimer]) clearTimeout(timer);
    for (const request of pending.values()) request.settle(reason);
  }

  function serve(service: Service, ticket: number, owner: number): void {
    function resume(reply: HandlerReply): void {
      timers.delete(ticket);
      fetches.delete(ticket);
      send(owner, { type: "resume", ticket, reply });
    }
    if (service.name === "timer") {
      timers.set(ticket, setTimeout(resume, service.ms, { ok: true, value: null }).unref());
      return;
    }
    if (service.name === "fetch") {
      const fetch = pending.get(owner)?.fetch;
      const controller = new AbortController();
      if (!fetch) resume(NO_FETCH);
      else if (fetches.set(ticket, controller).size > LIMITS.fetchesAtOnce)
        resume(TOO_MANY_FETCHES);
      else void fetch(service.request, controller.signal).then(resume);
      return;
    }
    const callTool = pending.get(service.request)?.callTool;
    if (callTool) void callTool(service.tool, service.input).then(resume);
    else resume({ ok: false, error: { message: "callTool was used after its call had ended." } });
  }

  function onMessage(message: FromVm, owner: number): void {
    switch (message.type) {
      case "answer":
        pending.get(message.id)?.settle(message.answer);
        break;
      case "log":
        pending.get(owner)?.onLog?.(message.level, message.text);
        break;
      case "wait":
        serve(message.service, message.ticket, owner);
        break;
      case "cancel":
        clearTimeout(timers.get(message.ticket));
        timers.delete(message.ticket);
        fetches.get(message.ticket)?.abort();
        break;
      case "loading":
        loadTimer = setTimeout(end, LOAD_MS, NEVER_LOADED).unref();
        break;
      case "loaded":
        isLoaded = true;
        clearTimeout(loadTimer);
        break;
      case "timeout": {
        // Only that call fails. Code that belongs to no call could loop again, so it ends the session.
        const reason = timedOut(locationIn(message.stack));
        const call = isLoaded ? pending.get(owner) : undefined;
        if (call) call.settle(reason);
        else end(reason);
      }
    }
  }

  const request: Session["request"] = (type, body, caller = {}) =>
    new Promise((resolve) => {
      const { signal } = caller;
      if (ended || signal?.aborted) return resolve(ended ?? ABORTED);
      const id = ++lastId;
      function settle(answer: SessionAnswer<unknown>): void {
        pending.delete(id);
        if (pending.size === 0) keepAlive.unref();
        signal?.removeEventListener("abort", abort);
        resolve(answer as Parameters<typeof resolve>[0]);
      }
      function abort(): void {
        settle(ABORTED);
        send(id, { type: "abort", id });
      }
      pending.set(id, { ...caller, settle });
      keepAlive.ref();
      signal?.addEventListener("abort", abort);
      send(id, { type, id, ...body } as ToVm);
    });

  return { request, isAlive: () => !ended, close: vm.close };
}
