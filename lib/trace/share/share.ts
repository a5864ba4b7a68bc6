// A share is made in two steps: allow-lists decide which fields leave, and then a mask hides keys.

import type { RunEvent } from "@/lib/domain/event";
import type { Run, RunSetup } from "@/lib/domain/run";
import { getOrInsert, memoized } from "@/lib/utils/collections";
import { allow, fields } from "./allow-list";
import { lastWordAt, type Mask, maskStream, maskValue } from "./mask";
import { createEventFilter } from "./share-events";
import type { ShareRules } from "./share-rules";
import { filterSetup } from "./share-setup";

function maskEvent(event: RunEvent, mask: Mask): RunEvent {
  if (event.type === "call-end" && event.fullLength !== undefined) {
    // A truncated result may end inside a key, with too little of it left to recognise.
    for (const field of ["result", "sent"] as const) {
      const opening = event[field];
      if (typeof opening === "string") event[field] = opening.slice(0, lastWordAt(opening));
    }
  }
  return maskValue(event, mask);
}

/**
 * Shares one run's events, complete or as previews. It must be given all of them, in order: what an event
 * may show depends on those before it, and a key may span deltas.
 */
export function createEventSharer(
  run: Pick<Run, "parent">,
  rules: ShareRules,
): (event: RunEvent) => RunEvent {
  const filter = createEventFilter(rules, run.parent !== undefined);
  const streams = new Map<string, Mask>();
  return (stored) => {
    const event = filter(stored);
    if (event.type === "step-retry" || event.type === "step-end") streams.clear();
    if (event.type === "step-delta") {
      const key = `${event.part} ${event.call}`;
      event.text = getOrInsert(streams, key, () => maskStream(rules.mask))(event.text);
    }
    return maskEvent(event, rules.mask);
  };
}

/** Turns mostly have the same setup, which is then shared once. */
const setupSharerOf = memoized((rules: ShareRules) =>
  memoized((setup: RunSetup) => maskValue(filterSetup(setup, rules), rules.mask)),
);

/** All that a share reveals of a run, whether a page, a stream, a file or a fork carries it. */
export function shareRun(run: Run, rules: ShareRules): Run {
  return allow(run, {
    version: "keep",
    id: "keep",
    parent: fields({ runId: "keep", seq: "keep" }),
    startedAt: "keep",
    setup: setupSharerOf(rules),
    options: fields({
      seed: "keep",
      offer: "keep",
      firstStep: "keep",
      heldOut: "keep",
      askBefore: "keep",
    }),
    events: (events) => events.map(createEventSharer(run, rules)),
  });
}
