import { trackCalls } from "@/lib/domain/call-tracker";
import type { Case, ExpectedCall } from "@/lib/domain/case";
import { withPastCallsRenamed } from "@/lib/domain/case-tools";
import type { RunEvent } from "@/lib/domain/event";
import type { JsonObject } from "@/lib/domain/json";
import type { Message } from "@/lib/domain/message";
import type { Run } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import { historyOf } from "@/lib/trace/history";
import { InputError } from "@/lib/utils/errors";
import { canonicalJson, isObject } from "@/lib/utils/json";
import { writtenCalls } from "../grading/graded-calls";

/** Provider-specific signatures are removed, because another model would refuse them. */
function portableHistory(events: RunEvent[]): Message[] {
  return historyOf(events).map((message) =>
    message.role === "assistant"
      ? { ...message, parts: message.parts.map(({ providerState: _, ...part }) => part) }
      : message,
  );
}

function lastQuestion(events: RunEvent[]): { at: number; prompt: string } {
  const at = events.findLastIndex((event) => event.type === "user-message" && event.by === "user");
  const asked = events[at];
  if (asked?.type === "user-message" && asked.text.trim()) return { at, prompt: asked.text };
  throw new InputError("This run has no question to make a case of.");
}

/** A case that starts where these events end. It names tools by id, as all cases do. */
function caseAfter(
  events: RunEvent[],
  tools: ToolSpec[],
  fields: Omit<Case, "prompt" | "history" | "afterPrompt">,
): Case {
  const { at, prompt } = lastQuestion(events);
  const history = portableHistory(events.slice(0, at));
  const afterPrompt = portableHistory(events.slice(at + 1));
  const ids = new Map(tools.flatMap(({ id, name, merged }) => (merged ? [] : [[name, id]])));
  return withPastCallsRenamed(
    {
      ...fields,
      prompt,
      ...(history.length > 0 && { history }),
      ...(afterPrompt.length > 0 && { afterPrompt }),
    },
    (name) => ids.get(name) ?? name,
  );
}

/**
 * A case that expects what the last turn of a conversation did, for the user to correct.
 * Arguments that did not fit their schema are left open.
 */
export function caseFromRun(turns: Run[], id: string): Case {
  const events = turns.flatMap((turn) => turn.events);
  const tools = turns.at(-1)?.setup.tools ?? [];
  const { at } = lastQuestion(events);
  const calls = writtenCalls(events.slice(at), tools);
  const good = calls.flatMap(({ tool, input, flaw }) =>
    tool && !flaw && isObject(input) ? { tool: tool.id, arguments: input } : [],
  );
  const neverRight = calls.flatMap(({ tool }) =>
    tool && !tool.merged && !good.some((each) => each.tool === tool.id) ? { tool: tool.id } : [],
  );
  const distinct = new Map([...good, ...neverRight].map((call) => [canonicalJson(call), call]));
  const firstStep = events.findIndex(({ type }, index) => index > at && type === "step-start");
  const before = firstStep < 0 ? events : events.slice(0, firstStep);
  return caseAfter(before, tools, { id, expect: [...distinct.values()], labelledBy: "model" });
}

/** The first result of each tool that really ran. What a mock gave is not worth keeping. */
function realResults(events: RunEvent[], toolIds: Set<string>): JsonObject {
  const results = [...trackCalls(events).calls.values()].flatMap(
    ({ start, end, mock, notices }) => {
      const isReal = !mock && !notices.some(({ kind }) => kind === "not-recorded");
      return start.toolId !== undefined &&
        toolIds.has(start.toolId) &&
        end?.outcome === "ok" &&
        isReal
        ? [[start.toolId, end.result] as const]
        : [];
    },
  );
  return Object.fromEntries(results.reverse());
}

type Correction = {
  step: number;
  /** The one call of that step that was wrong. Left out, the whole step was. */
  callId?: string;
  /** The tool that should have been called instead. Left out, none should. */
  toolId?: string;
};

function expectedAfter(
  { events, setup }: Run,
  { step, callId, toolId }: Correction,
): ExpectedCall[] {
  const calls = callId === undefined ? [] : writtenCalls(events, setup.tools);
  const others = calls.filter((call) => call.step === step && call.id !== callId);
  const ids = [toolId, ...others.map(({ tool }) => (tool?.merged ? undefined : tool?.id))];
  return ids.flatMap((tool) => (tool === undefined ? [] : { tool }));
}

/**
 * A case that puts a model in the same position as before that step, and grades its next reply.
 * Later replies are not graded, since the user has not said what they should be.
 */
export function caseFromStep(
  turns: Run[],
  id: string,
  correction: Correction,
  projectToolIds: Set<string>,
): Case {
  const { step } = correction;
  const run = turns.at(-1);
  const at = run?.events.findIndex((event) => event.type === "step-start" && event.step === step);
  if (!run || at === undefined || at < 0) throw new InputError(`This run has no step ${step}.`);
  const before = [
    ...turns.slice(0, -1).flatMap(({ events }) => events),
    ...run.events.slice(0, at),
  ];
  const results = realResults(run.events.slice(at), projectToolIds);
  return caseAfter(before, run.setup.tools, {
    id,
    expect: expectedAfter(run, correction).filter(({ tool }) => projectToolIds.has(tool)),
    firstStep: true,
    ...(Object.keys(results).length > 0 && { results }),
    labelledBy: "user",
  });
}
