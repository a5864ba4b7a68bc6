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
import { type Clock, systemClock } from "./clock";
import { createFaultDice, type FaultDice } from "./faults/dice";
import { createRepeatWatch, type RepeatWatch } from "./guards/repeated-calls";
import { createShortlist, type Shortlist } from "./guards/shortlist";
import { createSlots, type Slots } from "./guards/slots";
import { type KnownResults, knownResultsIn } from "./known-results";
import type { ResultCache } from "./result-cache";
import { createScope, type Scope } from "./scope";

export type TurnInput = {
  setup: RunSetup;
  options: RunOptions;
  history: Message[];
  /** The events that the history came from. A fork meets the faults that would have followed them. */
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
  /** Aborting ends the run as `cancelled`, or as the `RunEnd` given for the reason. */
  signal: AbortSignal;
  approve: (callId: string, signal: AbortSignal) => Promise<boolean>;
  /** Waits for the result of a manual tool. Left out, nobody is there to type one. */
  askForResult?: (callId: string, signal: AbortSignal) => Promise<HandlerReply>;
  clock?: Clock;
};

export type RunEnd = { status: EndStatus; reason?: string };

/** What the parts of the loop share while a turn runs. */
export type Turn = TurnInput & {
  clock: Clock;
  guards: Guards;
  /** What the model may call. It sees all of them, unless there is a shortlist. */
  offered: ToolSpec[];
  shortlist?: Shortlist;
  /** What can run, by id: merged tools are replaced by their originals. */
  runnable: Map<string, ToolSpec>;
  scope: Scope;
  slots: Slots;
  repeats: RepeatWatch;
  knownResults: KnownResults;
  dice: FaultDice;
  /** By call id: the fault injected into a call, to be logged when that call starts. */
  damagedCalls: Map<string, Notice>;
  spent: { calls: number; costUsd: number };
  /** Once set, no further step starts. */
  end?: RunEnd;
};

/** Of a fork without a new message: what its turn had done before the fork. */
function reusedEvents({ prompt, earlierEvents = [] }: TurnInput): EventDraft[] {
  if (prompt !== undefined) return [];
  const asked = earlierEvents.findLastIndex(
    (event) => event.type === "user-message" && event.by === "user",
  );
  return earlierEvents.slice(asked + 1);
}

export function openTurn(input: TurnInput): Turn {
  const { tools, guards, faults } = input.setup;
  const { offer, seed } = input.options;
  const byId = new Map(tools.map((tool) => [tool.id, tool]));
  const originals = tools.flatMap(originalsOf);
  const offered = offer?.flatMap((id) => byId.get(id) ?? []) ?? tools;
  const shortlist =
    guards.shortlist.on && offered.length > guards.shortlist.tools
      ? createShortlist(offered, guards.shortlist.tools, input.embed)
      : undefined;
  const dice = createFaultDice(faults, seed, reusedEvents(input));
  function emit(event: EventDraft): void {
    if (faults.length > 0) dice.observe(event);
    input.log.emit(event);
  }
  return {
    ...input,
    log: { emit, flush: input.log.flush },
    clock: input.clock ?? systemClock,
    guards,
    offered: shortlist ? [...offered, shortlist.searchTool] : offered,
    shortlist,
    runnable: new Map(originals.map((tool) => [tool.id, tool])),
    scope: createScope(),
    slots: createSlots(guards.parallel.on ? guards.parallel.atOnce : 1),
    repeats: createRepeatWatch(guards.repeatedCalls),
    knownResults: knownResultsIn(input.history, tools),
    dice,
    damagedCalls: new Map(),
    spent: { calls: 0, costUsd: 0 },
  };
}

/** Tells the timeline that a guard acted on a call or a step. */
export function noteGuard(
  turn: Turn,
  about: { callId: string } | { step: number },
  kind: string,
  message: string,
): void {
  turn.log.emit({ type: "notice", from: "guard", kind, message, ...about });
}
