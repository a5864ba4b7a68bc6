// Runs the user's files, which may be a library, a server or a whole agent.
import { once } from "node:events";
import { runMain, syncBuiltinESMExports } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { isRecord } from "@/lib/sandbox/vm/missing";
import { activity, running } from "./channel";
import type { Exports } from "./loader";
import { input, lastOutput } from "./standard-streams";

/** How long a `main()` that nobody awaits is given, if it leaves a timer or a connection open. */
const SETTLE_MS = 1_500;
/** The same, for code that may start an MCP server, for as long as it is working or waits for a reply. */
const SERVE_MS = 20_000;
const POLL_MS = 10;
const WAITS_FOR_REPLY = /^(TCPSocketWrap|GetAddrInfoReqWrap|ProcessWrap|FSReq\w+)$/;
const MODEL_ENDPOINT =
  /\/(chat\/completions|responses|v1\/messages|language-model|api\/chat|converse(-stream)?)$|[gG]enerateContent$/;
const OUTPUT_QUOTED = 500;

class ExitWhileLoading extends Error {
  constructor(readonly status: number) {
    const said = lastOutput()
      .replace(/^\s+at .*$/gm, "")
      .trim()
      .slice(-OUTPUT_QUOTED);
    super(`It exited with status ${status}. ${said}`.trim());
  }
}

export type Failure = { file: string; error: unknown };

const failures: Failure[] = [];
let currentFile = "";
let stopWaiting = (): void => {};

/** Takes an error that nothing caught. Those of loading are reported with the tools. */
export function noteFailure(error: unknown, file = currentFile): void {
  const isCleanExit = error instanceof ExitWhileLoading && error.status === 0;
  if (!isCleanExit && !failures.some((known) => known.error === error))
    failures.push({ file, error });
}

export function loadFailures(): Failure[] {
  return failures;
}

/** A file that is a whole agent asks its model and then exits. Loading it must do neither. */
export function holdTheApplication(): void {
  const { exit } = process;
  const { fetch } = globalThis;
  process.exit = (status) => {
    if (activity.getStore() !== "loading") return exit(status);
    throw new ExitWhileLoading(Number(status ?? process.exitCode ?? 0));
  };
  globalThis.fetch = (address, init) => {
    const [url = ""] = (address instanceof Request ? address.url : String(address)).split("?");
    // A queue that was set up while loading may be doing a call's work.
    const isUnasked = activity.getStore() === "loading" && running.size === 0;
    if (!isUnasked || !MODEL_ENDPOINT.test(url)) return fetch(address, init);
    stopWaiting();
    return new Promise(() => {});
  };
  syncBuiltinESMExports();
}

function isReadingInput(): boolean {
  return input.listenerCount("data") + input.listenerCount("readable") > 0;
}

/** Resolves with the promise, or as soon as the code can get no further by itself. */
function untilAtRest<Value>(promise: Promise<Value>): Promise<Value | undefined> {
  const stopper = new AbortController();
  const held = new Promise<void>((resolve) => (stopWaiting = resolve));
  const idle = once(process, "beforeExit", stopper).catch(() => {});
  const atRest = Promise.race([held, idle]).then(() => undefined);
  return Promise.race([promise, atRest]).finally(() => stopper.abort());
}

/** Waits for what the files started without awaiting it. Returns whether a server reads the input. */
export async function settle(mayServe: boolean): Promise<boolean> {
  const start = performance.now();
  const isServing = (): boolean => mayServe && isReadingInput();
  let isWaiting = true;
  async function poll(): Promise<void> {
    for (let lastBusy = start; isWaiting && !isServing(); ) {
      const usage = process.cpuUsage();
      await sleep(POLL_MS, undefined, { ref: false });
      const now = performance.now();
      const isComputing = process.cpuUsage(usage).user > (POLL_MS * 1000) / 2;
      const waits = process.getActiveResourcesInfo().some((kind) => WAITS_FOR_REPLY.test(kind));
      if (mayServe && (isComputing || waits)) lastBusy = now;
      if (now - lastBusy > SETTLE_MS || now - start > SERVE_MS) return;
    }
  }
  await untilAtRest(poll());
  isWaiting = false;
  return isServing();
}

/** `asProgram` makes a check such as `require.main === module` true. A failure is noted, not thrown. */
export async function runFile(
  file: string,
  asProgram: boolean,
  isEsModule = false,
): Promise<Exports> {
  currentFile = file;
  // A server may wait at its top level for as long as it runs.
  const reading = new Promise<undefined>((resolve) => {
    input.on("newListener", (event) => {
      if (asProgram && event === "data")
        void sleep(SETTLE_MS, undefined, { ref: false }).then(resolve);
    });
  });
  try {
    if (asProgram) process.argv[1] = file;
    if (asProgram && !isEsModule) runMain();
    const loading: Promise<Exports> = import(pathToFileURL(file).href);
    const exported = await untilAtRest(Promise.race([loading, reading]));
    const whole = exported?.default;
    // Compiled CommonJS has all its exports in `default`.
    return isRecord(whole) && whole.__esModule ? whole : { ...exported };
  } catch (error) {
    noteFailure(error, file);
    return {};
  }
}
