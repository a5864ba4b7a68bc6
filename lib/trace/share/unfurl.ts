import type { RunView } from "@/lib/domain/run";
import { plural } from "@/lib/utils/phrases";
import { summarize } from "../summary";

const TITLE_LENGTH = 90;
const MAX_CALLS = 4;

export type Card = { title: string; description: string };

/** The link preview that chat apps show: the question, and the outcomes of its calls. */
export function unfurl(runs: Pick<RunView, "events">[]): Card {
  const question = runs
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === "user-message" && event.by === "user" ? event.text : []))
    .at(-1);
  const line = question?.trim().replace(/\s+/g, " ") || "Shared run";
  const events = runs.at(-1)?.events ?? [];
  const end = events.at(-1);
  const copied = end?.type === "run-end" ? end.copiedWhileRunning : undefined;
  const { status, calls } = summarize(copied ? events.slice(0, copied.lastSeq + 1) : events);
  const named = calls
    .slice(0, MAX_CALLS)
    .map(({ name, outcome }) => `${name.slice(0, 64)} (${outcome ?? "running"})`);
  const list = [...named, ...(calls.length > MAX_CALLS ? ["…"] : [])].join(", ");
  return {
    title: line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH).trimEnd()}…` : line,
    description: `Run ${copied ? "copied before its end" : status} · ${plural(calls.length, "tool call")}${list && `: ${list}`}`,
  };
}
