// The code's standard streams. Its output goes to the timeline, and an MCP server speaks over them.
import { syncBuiltinESMExports } from "node:module";
import { PassThrough } from "node:stream";
import { format, stripVTControlCharacters } from "node:util";
import { LIMITS } from "@/lib/domain/limits";
import type { LogLevel } from "@/lib/sandbox/protocol";
import { limitedLine } from "@/lib/sandbox/vm/log-limits";
import { currentCall, send } from "./channel";

const MESSAGE_START = /^\{.*"jsonrpc"/;

export const input = new PassThrough();
let onMessage: ((line: string) => void) | undefined;
let unfinished = "";
let lastWords = "";

/** Hands the lines of JSON-RPC in the standard output to a client. */
export function takeMessages(receive: (line: string) => void): void {
  onMessage = receive;
}

/** The last thing that was printed outside a call. A program that exits usually says why. */
export function lastOutput(): string {
  return lastWords;
}

export function log(level: LogLevel, written: string): void {
  const call = currentCall();
  const plain = stripVTControlCharacters(written).replace(/\r?\n$/, "");
  if (!call) {
    if (plain.trim()) lastWords = `${lastWords}\n${plain}`.slice(-LIMITS.logLineLength);
    return;
  }
  const text = limitedLine(++call.lines, () => plain);
  if (text !== undefined) send({ type: "log", id: call.id, level, text });
}

function readOutput(text: string): void {
  if (!onMessage || !(unfinished || MESSAGE_START.test(text))) {
    log("log", text);
    return;
  }
  const lines = (unfinished + text).split("\n");
  unfinished = lines.pop() ?? "";
  for (const line of lines) onMessage(line);
}

function divert(stream: NodeJS.WriteStream, read: (text: string) => void): void {
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    read(typeof chunk === "string" ? chunk : Buffer.from(chunk).toString());
    const done = rest.at(-1);
    if (typeof done === "function") process.nextTick(done);
    return true;
  };
}

export function replaceStandardStreams(): void {
  divert(process.stdout, readOutput);
  divert(process.stderr, (text) => log("error", text));
  console.warn = (...values) => log("warn", format(...values));
  const stdin = Object.assign(input, { fd: 0, ref: () => input, unref: () => input });
  Object.defineProperty(process, "stdin", { value: stdin, configurable: true });
  syncBuiltinESMExports();
}
