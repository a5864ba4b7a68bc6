import type { EndStatus, EventDraft } from "@/lib/domain/event";
import type { Guards } from "@/lib/domain/guards";
import type { Message } from "@/lib/domain/message";
import type { Model } from "@/lib/domain/model";
import type { Notice } from "@/lib/domain/notice";
import type { RunOptions, RunSetup } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalsOf } from "@/lib/domain/tool-ids";
import type { HandlerReply, Toolbox } from "@/lib/domain/toolbox";
import type { Embed } from "@/lib/similarity/embeddings";
import type { Questions } from "@/lib/similarity/rank";
import { mapValues, memoized } from "@/lib/utils/collections";
import { type AbortScope, createAbortScope } from "./abort-scope";
import { type Clock, systemClock } from "./clock";
import { createFaultSchedule, type FaultSchedule } from "./faults/fault-schedule";
import { createRepeatWatch, type RepeatWatch } from "./guards/repeated-calls";
import { createShortlist, type Shortlist } from "./guards/shortlist";
import { createSlots, type Slots } from "./guards/slots";
import { type KnownResults, knownResultsIn } from "./known-results";
import type { ResultCache } from "./result-cache";

export type TurnInput = {
  setup: RunSetup;
  options: RunOptions;
  history: Message[];
  /** The events that the history came from. With them, a fork gets the same injected faults as the original run. */
  earlierEvents?: EventDraft[];
  /** Left out, the model goes on from the history as it stands. */
  prompt?: string;
  model: Model;
  toolbox: Toolbox;
  cache: ResultCache;
  /** For the shortlist, where the user picked an embedding model. */
  embed?: Embed;
  /** `flush` resolves once all that was emitted is stored. */
  log: { emit: (draft: EventDraft) => void; flush: () => Promise<void> };
  /** Aborting ends the run as `cancelled`, unless the abort's reason is a `RunEnd` that says otherwise. */
  signal: AbortSignal;
  approve: (callId: string, signal: AbortSignal) => Promise<boolean>;
  /** Waits for the result of a manual tool. Left out, nobody is there to type one. */
  askForResult?: (callId: string, signal: AbortSignal) => Promise<HandlerReply>;
  clock?: Clock;
};

export type RunEnd = { status: EndStatus; reason?: string };

/** What the parts of the loop share while a turn runs. */
export type TurnState = TurnInput & {
  clock: Clock;
  guards: Guards;
  /** What the model may call. It sees all of them, unless there is a shortlist. */
  offered: ToolSpec[];
  shortlist?: Shortlist;
  /** What can run, by id: merged tools are replaced by their originals. */
  runnable: ReadonlyMap<string, ToolSpec>;
  scope: AbortScope;
  slots: Slots;
  repeats: RepeatWatch;
  knownResults: KnownResults;
  faultSchedule: FaultSchedule;
  /** By call id: the fault injected into a call, to be logged when that call starts. */
  damagedCalls: Map<string, Notice>;
  spent: { calls: number; costUsd: number };
  /** Once set, no further step starts. */
  end?: RunEnd;
};

/** For a fork without a new message: the events of its turn from before the fork. */
function reusedEvents({ prompt, earlierEvents = [] }: TurnInput): EventDraft[] {
  if (prompt !== undefined) return [];
  const asked = earlierEvents.findLastIndex(
    (event) => event.type === "user-message" && event.by === "user",
  );
  return earlierEvents.slice(asked + 1);
}

function questionsFor({ setup, options, prompt, history }: TurnInput): Questions | undefined {
  const { questions } = setup.guards.shortlist;
  if (!questions || !options.heldOut) return questions;
  const asked = [prompt, ...history.map((message) => message.role === "user" && message.text)];
  return mapValues(questions, (some) => some.filter((question) => !asked.includes(question)));
}

/** Trials share their lists of tools, so that whatever is cached for a list serves them all. */
const indexOf = memoized((tools: ToolSpec[]) => {
  const byId = new Map(tools.map((tool) => [tool.id, tool]));
  return {
    runnable: new Map(tools.flatMap(originalsOf).map((tool) => [tool.id, tool])),
    pick: memoized((ids: string[]) => ids.flatMap((id) => byId.get(id) ?? [])),
  };
});

export function openTurn(input: TurnInput): TurnState {
  const { tools, guards, faults } = input.setup;
  const { offer, seed } = input.options;
  const { runnable, pick } = indexOf(tools);
  const offered = offer ? pick(offer) : tools;
  const shortlist =
    guards.shortlist.on && offered.length > guards.shortlist.tools
      ? createShortlist(offered, guards.shortlist.tools, input.embed, questionsFor(input))
      : undefined;
  const faultSchedule = createFaultSchedule(faults, seed, reusedEvents(input));
  function emit(event: EventDraft): void {
    if (faults.length > 0) faultSchedule.observe(event);
    input.log.emit(event);
  }
  return {
    ...input,
    log: { emit, flush: input.log.flush },
    clock: input.clock ?? systemClock,
    guards,
    offered: shortlist ? [...offered, shortlist.searchTool] : offered,
    shortlist,
    runnable,
    scope: createAbortScope(),
    slots: createSlots(guards.parallel.on ? guards.parallel.atOnce : 1),
    repeats: createRepeatWatch(guards.repeatedCalls),
    knownResults: knownResultsIn(input.history, tools),
    faultSchedule,
    damagedCalls: new Map(),
    spent: { calls: 0, costUsd: 0 },
  };
}

/** Tells the timeline that a guard acted on a call or a step. */
export function noteGuard(
  turn: TurnState,
  about: { callId: string } | { step: number },
  kind: string,
  message: string,
): void {
  turn.log.emit({ type: "notice", from: "guard", kind, message, ...about });
}
