import { createCallTracker } from "@/lib/domain/call-tracker";
import type { EventOf, RunEvent } from "@/lib/domain/event";
import { formatDuration } from "@/lib/trace/format";
import { failureMessage, shortlistFlag } from "@/lib/trace/timeline/flags";
import { asText } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { createSilenceReporter } from "./report-silence";
import { oneLine, paint, plain } from "./terminal";

const PREVIEW = 160;

type OpenCall = { name: string; indent: string; startedAt: number };

function endOf(
  end: EventOf<"call-end">,
  call: OpenCall,
  mocked: boolean,
  isTimed: boolean,
): string {
  const { outcome, result, at } = end;
  const facts = [isTimed && formatDuration(at - call.startedAt), mocked && "mock"].filter(Boolean);
  const took = facts.length > 0 ? ` ${paint("dim", facts.join(", "))}` : "";
  if (outcome === "ok") {
    return `${paint("green", "✓")} ${call.name}${took} ${oneLine(asText(result), PREVIEW)}`;
  }
  const why = oneLine(failureMessage(end) ?? asText(result), PREVIEW * 2);
  return `${paint("red", "✗")} ${call.name} ${paint("red", outcome)}${took} ${why}`;
}

/** Turns a run's events, as they come, into text for a terminal. */
export function createTracePrinter(write: (text: string) => void): (event: RunEvent) => void {
  const calls = new Map<string, OpenCall>();
  const tracker = createCallTracker();
  const totals = { steps: 0, failed: 0, mocked: 0, tokens: 0, read: 0, written: 0 };
  /** The kind of text that is streaming, and has left its line open. */
  let streaming: string | undefined;
  let streamed = false;
  /** False for a transcript that has no times. */
  let isTimed = true;

  function line(text: string): void {
    write(`${streaming ? "\n" : ""}${text}\n`);
    streaming = undefined;
  }

  function stream(part: "text" | "reasoning", text: string): void {
    if (streaming !== part) write(streaming ? "\n  " : "  ");
    streaming = part;
    streamed = true;
    const shown = plain(text).replaceAll("\n", "\n  ");
    write(part === "reasoning" ? paint("dim", shown) : shown);
  }

  function about(callId: string | undefined, text: (call: OpenCall) => string): void {
    const call = calls.get(callId ?? "") ?? { name: "", indent: "  ", startedAt: 0 };
    line(call.indent + text(call));
  }

  const note = (mark: string, call: OpenCall, text: string): string =>
    [paint("yellow", mark), call.name, oneLine(text, PREVIEW * 2)].filter(Boolean).join(" ");

  const watchSilence = createSilenceReporter((text) => line(`  ${paint("yellow", "…")} ${text}`));

  function print(event: RunEvent): void {
    watchSilence(event);
    const tracked = tracker.take(event);
    switch (event.type) {
      case "imported":
        isTimed = event.timed;
        break;
      case "user-message":
        line(
          `${paint("bold", event.by === "user" ? ">" : event.by === "guard" ? "> (a guard)" : "> (the agent)")} ${plain(event.text)}`,
        );
        break;
      case "step-start":
        totals.steps += 1;
        streamed = false;
        line(paint("blue", `step ${event.step}`));
        if (event.shortlist)
          line(paint("dim", `  shortlist: ${shortlistFlag(event.shortlist).label}`));
        break;
      case "step-delta":
        if (event.part !== "arguments" && event.text) stream(event.part, event.text);
        break;
      case "step-retry":
        about(undefined, (none) =>
          note(
            "↻",
            none,
            `${event.error.message} Trying again in ${formatDuration(event.waitMs)}.`,
          ),
        );
        break;
      case "step-end":
        totals.tokens += (event.usage.inputTokens ?? 0) + (event.usage.outputTokens ?? 0);
        totals.read += event.usage.cachedTokens ?? 0;
        totals.written += event.usage.cacheWriteTokens ?? 0;
        for (const part of streamed ? [] : event.parts) {
          if (part.type !== "call") stream(part.type, part.text);
        }
        break;
      case "call-start": {
        const indent = `${calls.get(event.parentId ?? "")?.indent ?? ""}  `;
        const name = paint("bold", oneLine(event.name, PREVIEW));
        calls.set(event.callId, { name, indent, startedAt: event.at });
        line(`${indent}→ ${name} ${oneLine(event.rawArguments, PREVIEW)}`);
        break;
      }
      case "call-repair":
        for (const { path, reason } of event.repairs) {
          about(event.callId, (call) =>
            note("~", call, `repaired ${path || "arguments"}: ${reason}`),
          );
        }
        break;
      case "call-retry": {
        const next = `${event.next} in ${formatDuration(event.waitMs)}`;
        about(event.callId, (call) => note("↻", call, `${next}, after: ${event.error.message}`));
        break;
      }
      case "call-log":
        about(event.callId, (call) => note("·", call, `${event.level}: ${event.text}`));
        break;
      case "call-end": {
        const mocked = tracked?.mock !== undefined;
        if (event.outcome !== "ok") totals.failed += 1;
        if (mocked) totals.mocked += 1;
        about(event.callId, (call) => endOf(event, call, mocked, isTimed));
        break;
      }
      case "notice": {
        const label = event.from === "fault" ? `injected ${event.kind}` : event.kind;
        about(event.callId, (call) => note("!", call, `${label}: ${event.message}`));
        break;
      }
      case "run-end": {
        const facts = [
          ...(isTimed ? [formatDuration(event.at)] : []),
          plural(totals.steps, "step"),
          plural(calls.size, "call") + (totals.failed > 0 ? ` (${totals.failed} failed)` : ""),
          ...(totals.mocked > 0 ? [`${totals.mocked} answered by a mock`] : []),
          ...(totals.tokens > 0 ? [plural(totals.tokens, "token")] : []),
          ...(totals.read > 0
            ? [`${totals.read.toLocaleString("en")} read from the prompt cache`]
            : []),
          ...(totals.written > 0
            ? [`${totals.written.toLocaleString("en")} written to the prompt cache`]
            : []),
        ];
        const status = paint(event.status === "completed" ? "green" : "red", event.status);
        line(`\n${status} ${paint("dim", facts.join(", "))}`);
        if (event.reason) line(plain(event.reason));
        break;
      }
    }
  }
  return print;
}
