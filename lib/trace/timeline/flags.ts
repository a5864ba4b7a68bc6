import type { EventOf } from "@/lib/domain/event";
import type { ModelError } from "@/lib/domain/model";
import type { Notice } from "@/lib/domain/notice";
import type { HandlerError } from "@/lib/domain/toolbox";
import { isObject, stringifyJson } from "@/lib/utils/json";
import { formatDuration, formatKind } from "../format";
import type { CallRow, Row, StepRow } from "./rows";
import { isFallback } from "./timeline";

/** A badge on a row of the timeline. */
export type Flag = {
  /** `recovered` is a failure that a retry or a fallback followed. */
  tone: "failure" | "recovered" | "warning" | "info" | "injected";
  label: string;
  message?: string;
  times?: number;
};

const ORDER: Flag["tone"][] = ["failure", "recovered", "warning", "injected", "info"];

/** The most severe first, and each label once. */
export function flagsOf(row: Row): Flag[] {
  const merged = new Map<string, Flag>();
  for (const flag of everyFlag(row)) {
    const key = `${flag.tone} ${flag.label}`;
    const earlier = merged.get(key);
    merged.set(key, earlier ? { ...flag, times: (earlier.times ?? 1) + 1 } : flag);
  }
  return [...merged.values()].sort((a, b) => ORDER.indexOf(a.tone) - ORDER.indexOf(b.tone));
}

function everyFlag(row: Row): Flag[] {
  switch (row.kind) {
    case "step":
      return [...stepFlags(row), ...row.notices.map(noticeFlag)];
    case "call":
      return [...callFlags(row), ...row.notices.map(noticeFlag)];
    case "note":
      return [noticeFlag(row.notice)];
    case "draft":
      return row.streaming ? [] : [{ tone: "info", label: "not run" }];
  }
}

export function noticeFlag({ from, kind, message }: Notice): Flag {
  const label = formatKind(kind);
  if (from === "fault") return { tone: "injected", label: `injected: ${label}`, message };
  if (kind === "tool-search") return { tone: "info", label, message };
  if (from === "quirk") return { tone: "warning", label: `quirk: ${label}`, message };
  const isQuiet =
    kind.startsWith("cache") ||
    ["read-as-error", "not-recorded", "left-out", "edited-result"].includes(kind);
  return { tone: isQuiet ? "info" : "warning", label, message };
}

function stepFlags({ start, retries, end }: StepRow): Flag[] {
  const flags = retries.map(
    ({ error, waitMs }): Flag => ({
      tone: "recovered",
      label: modelErrorLabel(error),
      message: `Retry after ${formatDuration(waitMs)}: ${error.message}`,
    }),
  );
  if (start.shortlist) flags.push(shortlistFlag(start.shortlist));
  if (end?.error) {
    flags.push({ tone: "failure", label: modelErrorLabel(end.error), message: end.error.message });
  }
  if (end?.finish === "cancelled") flags.push({ tone: "info", label: "cancelled" });
  if (end?.finish === "content-filter") {
    flags.push({ tone: "warning", label: "content filter", message: "The provider ended it." });
  }
  return flags;
}

export function shortlistFlag({
  names,
  search,
  of,
  tokensSaved,
}: NonNullable<EventOf<"step-start">["shortlist"]>): Flag {
  const tokens = `about ${Math.abs(tokensSaved).toLocaleString("en")} tokens`;
  return {
    tone: "info",
    label: `${names.length} of ${of.toLocaleString("en")} tools, ${tokens} ${tokensSaved < 0 ? "more" : "saved"}`,
    message: `The shortlist sent ${[...names, search].map((name) => `\`${name}\``).join(", ")}. The tokens are an estimate.`,
  };
}

function callFlags(call: CallRow): Flag[] {
  const flags: Flag[] = [];
  for (const { start, retry } of call.attempts) {
    if (isFallback(call, start)) flags.push({ tone: "info", label: `fallback: ${start.toolId}` });
    if (!retry) continue;
    const next = retry.next === "retry" ? `Retry after ${formatDuration(retry.waitMs)}: ` : "";
    flags.push({
      tone: "recovered",
      label: handlerErrorLabel(retry.error),
      message: next + retry.error.message,
    });
  }
  const failure = call.end && failureFlag(call.end);
  if (failure) flags.push(failure);
  if (call.repairs.length > 0) {
    const changes = call.repairs.map(
      ({ path, before, after }) =>
        `${path}: ${stringifyJson(before)} → ${stringifyJson(after) ?? "removed"}`,
    );
    flags.push({ tone: "warning", label: "repaired", message: changes.join(", ") });
  }
  const explained = call.notices.some(({ kind }) => kind === "mocked");
  if (call.attempts.at(-1)?.start.handler === "mock" && !explained) {
    flags.push({ tone: "info", label: "mock" });
  }
  if (call.end && call.attempts.at(-1)?.start.handler === "manual") {
    flags.push({ tone: "info", label: "by hand" });
  }
  return flags;
}

export function failureFlag(end: EventOf<"call-end">): Flag | undefined {
  if (end.outcome === "ok") return undefined;
  const code = end.outcome === "tool-error" ? (end.error?.status ?? end.error?.code) : undefined;
  const label = [formatKind(end.outcome), code].filter(Boolean).join(" ");
  const doubt = end.mayHaveTakenEffect ? ", may have taken effect" : "";
  return { tone: "failure", label: label + doubt, message: failureMessage(end) };
}

export function modelErrorLabel({ kind, status }: ModelError): string {
  if (kind === "run-time-limit") return formatKind(kind);
  return ["model", status, formatKind(kind)].filter(Boolean).join(" ");
}

export function handlerErrorLabel({ status, code }: HandlerError): string {
  return `tool ${status ?? code ?? "error"}`;
}

export function failureMessage({ issues, error, result }: EventOf<"call-end">): string | undefined {
  if (issues?.length) return issues.map(({ message }) => message).join(" ");
  if (isObject(result) && typeof result.message === "string") return result.message;
  return error?.message;
}
