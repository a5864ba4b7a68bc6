import type { RunEvent } from "@/lib/domain/event";
import type { RunSetup } from "@/lib/domain/run";
import { asText, stringifyJson } from "@/lib/utils/json";
import type { CallRow } from "../timeline/rows";
import { timelineOf } from "../timeline/timeline";
import { ATTACHMENT_TEXT } from "../transcripts/read-plain-part";
import { squeezed } from "./argument-values";
import { diagnose } from "./diagnose";
import { type Diagnosis, diagnosesOf, isJudged } from "./diagnosis";
import { ignoredValue } from "./ignored-value";
import { ungroundedArgument } from "./ungrounded-argument";

export type TurnWithSetup = { events: RunEvent[]; setup: Pick<RunSetup, "tools" | "system"> };

/** With one of these notices, the model may have read something that the run does not hold. */
const GAPS = ["left-out", "not-recorded", "unread-content", "result-without-call"];

/** What an event told the model. Undefined where a part of that is missing. */
function toldBy(event: RunEvent): string | undefined {
  switch (event.type) {
    case "user-message":
      return event.text;
    case "history":
      return event.messages.length > 0 ? stringifyJson(event.messages) : undefined;
    case "result-edit":
      return asText(event.result);
    case "call-end":
      return event.fullLength === undefined ? asText(event.result) : undefined;
    case "step-end":
      return event.parts.flatMap((part) => (part.type === "text" ? part.text : [])).join();
    default:
      return event.type === "notice" && GAPS.includes(event.kind) ? undefined : "";
  }
}

/**
 * For each turn, the calls that succeeded and still seem to be about the wrong thing. These checks
 * need the tools' schemas and whole results, which a viewer does not have.
 */
export function quietFailures(turns: TurnWithSetup[]): Diagnosis[][] {
  const told: string[] = [];
  let hasGap = false;
  let question: string | undefined;
  let earlier: CallRow[] = [];

  return turns.map(({ events, setup }) => {
    const timeline = timelineOf(events);
    const toldAtStep = new Map<number, number>();
    for (const event of events) {
      if (event.type === "step-start") toldAtStep.set(event.step, told.length);
      const text = toldBy(event);
      hasGap ||= text === undefined || text.includes(ATTACHMENT_TEXT);
      if (text) told.push(squeezed(text));
    }
    const calls = timeline.rows
      .filter((row) => row.kind === "call")
      .filter(({ depth }) => depth === 1);
    // A fork goes on with the question of its parent, and with the calls made for it.
    if (timeline.question !== undefined) [question, earlier] = [timeline.question, []];
    const before = earlier;
    earlier = [...earlier, ...calls];
    if (!isJudged(timeline) || timeline.imported?.toolsInferred || calls.length === 0) return [];
    let system: string | undefined;
    return diagnosesOf([ignoredValue, ungroundedArgument], {
      question: before.length > 0 ? undefined : question,
      calls,
      toolOf: ({ start }) => setup.tools.find(({ name }) => name === start.name),
      wasToldBefore({ start }, text) {
        system ??= squeezed(setup.system);
        const end = toldAtStep.get(start.step) ?? told.length;
        return (
          hasGap ||
          system.includes(text) ||
          told.findLastIndex((piece, at) => at < end && piece.includes(text)) >= 0
        );
      },
    });
  });
}

/** Every diagnosis of each turn. The quiet failures come first, since nothing else shows them. */
export function diagnoseRuns(turns: TurnWithSetup[]): Diagnosis[][] {
  const quiet = quietFailures(turns);
  return diagnose(turns.map(({ events }) => events)).map((found, at) => [
    ...(quiet[at] ?? []),
    ...found,
  ]);
}
