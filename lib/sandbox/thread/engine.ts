import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import variant from "@jitl/quickjs-wasmfile-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSHandle,
} from "quickjs-emscripten-core";
import { LIMITS } from "@/lib/domain/limits";
import { startBusyClock } from "../busy-clock";
import type { FromVm } from "../protocol";
import { NATIVES } from "./natives";

/** The unit in which WebAssembly counts its memory. */
const PAGE = 64 * 1024;
/** The smallest memory that the QuickJS build accepts. */
const INITIAL_BYTES = 16 * 1024 * 1024;
const STACK_BYTES = 1024 * 1024;

export type QuickJsEngine = {
  memory: WebAssembly.Memory;
  /** Runs one of our own bundles. */
  install: (bundle: string) => void;
  /** Calls one of the VM's entry points, and runs until no promise job is pending. */
  enter: (entry: "load" | "receive", json: string) => FromVm[];
};

export class OutOfMemory extends Error {}

function readBuiltFile(name: string): Buffer<ArrayBuffer> {
  return readFileSync(createRequire(import.meta.url).resolve(`#dist/sandbox/${name}`));
}

const wasmModule = new WebAssembly.Module(readBuiltFile("quickjs.wasm"));

/**
 * QuickJS with its own WebAssembly memory. Every engine is set up by the same steps and keeps no
 * handle made after them, so a memory snapshot of one can be restored into another.
 */
export async function createEngine(byteLength = INITIAL_BYTES): Promise<QuickJsEngine> {
  let exhausted = false;
  let interrupted = false;
  let timeLeft: (() => number) | undefined;
  let output: FromVm[] = [];

  // QuickJS's own memory limit counts too little, so the WebAssembly memory itself is limited.
  const memory = new WebAssembly.Memory({
    initial: byteLength / PAGE,
    maximum: LIMITS.sandboxMemoryBytes / PAGE,
  });
  const refusal = new OutOfMemory();
  const grow = memory.grow.bind(memory);
  memory.grow = (pages) => {
    // Checked here, because V8 runs a slow garbage collection before it refuses to grow.
    exhausted = memory.buffer.byteLength + pages * PAGE > LIMITS.sandboxMemoryBytes;
    if (exhausted) throw refusal;
    return grow(pages);
  };

  const quickJs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmModule, wasmMemory: memory }),
  );
  const runtime = quickJs.newRuntime({ maxStackSizeBytes: STACK_BYTES });
  runtime.setInterruptHandler(() => {
    interrupted ||= timeLeft !== undefined && timeLeft() <= 0;
    return interrupted || exhausted;
  });
  const context = runtime.newContext();
  const { global } = context;

  function expose(name: string, run: Parameters<typeof context.newFunction>[1]): void {
    context.newFunction(name, run).consume((handle) => context.setProp(global, name, handle));
  }
  expose("hostSend", (json) => void output.push(JSON.parse(context.getString(json))));
  expose("hostCompile", (code, file) =>
    context.evalCode(context.getString(code), context.getString(file), { type: "global" }),
  );
  expose("hostNative", (name, json) => {
    const key = context.getString(name);
    if (!Object.hasOwn(NATIVES, key)) return undefined;
    const given = JSON.parse(context.getString(json));
    return context.newString(JSON.stringify(Reflect.apply(Reflect.get(NATIVES, key), null, given)));
  });

  function stackOf(error: QuickJSHandle): string {
    return error.consume((thrown) =>
      context.getProp(thrown, "stack").consume((stack) => context.getString(stack)),
    );
  }

  function enter(entry: string, json: string): FromVm[] {
    output = [];
    interrupted = false;
    timeLeft = startBusyClock(LIMITS.sandboxBusyMs);
    const called = context
      .getProp(global, `vm_${entry}`)
      .consume((run) =>
        context.newString(json).consume((text) => context.callFunction(run, global, text)),
      );
    let error = called.error;
    if (!called.error) called.value.dispose();
    while (runtime.hasPendingJob() && !exhausted)
      error = runtime.executePendingJobs().error ?? error;
    timeLeft = undefined;
    if (exhausted) throw refusal;
    const stack = error ? stackOf(error) : "";
    if (!interrupted) return output;
    // An interrupted async function only rejects, so the timeout must be sent before its answer.
    const logs = output.filter(({ type }) => type === "log");
    const timeout = output.find(({ type }) => type === "timeout") ?? { type: "timeout", stack };
    return [...logs, timeout, ...output.filter(({ type }) => type !== "log" && type !== "timeout")];
  }

  return {
    memory,
    enter,
    install: (bundle) =>
      context
        .unwrapResult(
          context.evalCode(readBuiltFile(`${bundle}.js`).toString(), bundle, { type: "global" }),
        )
        .dispose(),
  };
}
