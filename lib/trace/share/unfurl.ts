import type { RunView } from "@/lib/domain/run";
import { plural } from "@/lib/utils/phrases";
import { summarize } from "../summary";

const TITLE_LENGTH = 90;
const MOST_CALLS = 4;

export type Card = { title: string; description: string };

/** What a chat shows of a link: the question, and how its calls went. */
export function unfurl(runs: Pick<RunView, "events">[]): Card {
  const question = runs
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.type === "user-message" && event.by === "user" ? event.text : []))
    .at(-1);
  const line = question?.trim().replace(/\s+/g, " ") || "Shared run";
  const events = runs.at(-1)?.events ?? [];
  const { status, calls } = summarize(events);
  const isUnfinished = events.some((event) => event.type === "run-end" && event.copiedWhileRunning);
  const named = calls
    .slice(0, MOST_CALLS)
    .map(({ name, outcome }) => `${name.slice(0, 64)} (${outcome ?? "running"})`);
  const list = [...named, ...(calls.length > MOST_CALLS ? ["…"] : [])].join(", ");
  return {
    title: line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH).trimEnd()}…` : line,
    description: `Run ${isUnfinished ? "copied before its end" : status} · ${plural(calls.length, "tool call")}${list && `: ${list}`}`,
  };
}
