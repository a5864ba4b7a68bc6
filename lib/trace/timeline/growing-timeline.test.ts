import fc from "fast-check";
import { expect, test } from "vitest";
import { growingTimeline } from "./growing-timeline";
import { timelineOf } from "./timeline";

const NOTICE = { type: "notice", from: "guard", kind: "late", message: "" };

const stepOf = (step, late) => [
  { type: "step-start", step, toolChoice: "auto" },
  { type: "step-delta", step, part: "arguments", call: 0, name: "a", text: "{}" },
  { type: "step-end", step, parts: [], finish: "tool-calls", usage: {} },
  { type: "call-start", step, callId: `${step}`, name: "a", rawArguments: "{}" },
  {
    type: "call-start",
    step,
    callId: `${step}.1`,
    parentId: `${step}`,
    name: "b",
    rawArguments: "{}",
  },
  ...{
    none: [],
    run: [NOTICE],
    step: [{ ...NOTICE, step: 1 }],
    call: [{ ...NOTICE, callId: "1" }],
  }[late],
  { type: "call-end", callId: `${step}.1`, outcome: "timeout", result: null },
  { type: "call-end", callId: `${step}`, outcome: "ok", result: 1 },
];

const runOf = (steps) =>
  [
    { type: "user-message", text: "Hi", by: "user" },
    ...steps.flatMap((late, index) => stepOf(index + 1, late)),
    { type: "run-end", status: "completed" },
  ].map((event, seq) => ({ ...event, seq, at: seq }));

test("equals the timeline built at once, whatever the batches", () => {
  const steps = fc.array(fc.constantFrom("none", "run", "step", "call"), { maxLength: 5 });
  fc.assert(
    fc.property(steps, fc.array(fc.integer({ min: -3, max: 12 })), (lates, batches) => {
      const events = runOf(lates);
      let length = 0;
      for (const batch of [...batches, events.length]) {
        length = Math.max(length + batch, 0);
        expect(growingTimeline(events.slice(0, length))).toEqual(
          timelineOf(events.slice(0, length)),
        );
      }
    }),
    { seed: 1 },
  );
});

test("keeps the rows of earlier steps", () => {
  const events = runOf(["none", "none", "none"]);
  const { rows } = growingTimeline(events.slice(0, 10));
  expect(growingTimeline(events).rows.filter((row) => rows.includes(row))).toHaveLength(3);
});
