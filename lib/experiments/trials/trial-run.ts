import type { Case } from "@/lib/domain/case";
import { turnsOf } from "@/lib/domain/case-tools";
import type { ExperimentDesign } from "@/lib/domain/experiment";
import type { Trial } from "@/lib/domain/experiment-results";
import type { Run, RunSetup } from "@/lib/domain/run";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalIdsOf } from "@/lib/domain/tool-ids";
import { applyEdits } from "@/lib/schema/edits";
import type { StoredTrial } from "@/lib/store/experiments/insert-experiment";
import { memoized } from "@/lib/utils/collections";
import { seededRandom } from "@/lib/utils/random";

type Grid = Pick<ExperimentDesign, "plan" | "cases">;

export type TrialPlace = { arm: number; test: Case; repeat: number };

export function trialCount({ plan, cases }: Grid): number {
  return plan.arms.length * cases.length * plan.repeats;
}

/** A trial's position stands for its arm, case and repeat. `scheduleOf` decides when it runs. */
export function placeOf({ plan, cases }: Grid, position: number): TrialPlace {
  const row = Math.floor(position / plan.arms.length);
  const test = cases[row % cases.length];
  if (!test) throw new RangeError(`There is no trial ${position}.`);
  return { arm: position % plan.arms.length, test, repeat: Math.floor(row / cases.length) };
}

export function trialAt(grid: Grid, { position, runId, grade }: StoredTrial): Trial {
  const { arm, test, repeat } = placeOf(grid, position);
  return { arm, caseId: test.id, repeat, runId, grade };
}

/**
 * Each tool gets its own random position, so tools that two arms share have the same order in
 * both.
 */
function drawn(tools: ToolSpec[], seed: number, ...labels: string[]): ToolSpec[] {
  return tools
    .map((tool) => ({ tool, place: seededRandom(seed, ...labels, originalIdsOf(tool)[0] ?? "")() }))
    .sort((a, b) => a.place - b.place)
    .map(({ tool }) => tool);
}

/**
 * Models favour early tools, so half the cases get the tools in reverse. The question alone decides,
 * so that a case makes the same request whichever others run with it.
 */
export function isOrderReversed(plan: Grid["plan"], { prompt }: Case): boolean {
  return !keepsOrder(plan) && seededRandom(plan.seed, "reversed", prompt)() < 0.5;
}

function someTools(
  { tools, model }: RunSetup,
  test: Case,
  count: number,
  seed: number,
): ToolSpec[] {
  const needed = new Set(
    turnsOf(test).flatMap(({ expect, allowed = [] }) => [
      ...expect.map(({ tool }) => tool),
      ...allowed,
    ]),
  );
  if (typeof model.toolChoice === "object") needed.add(model.toolChoice.toolId);
  const isNeeded = (tool: ToolSpec): boolean => originalIdsOf(tool).some((id) => needed.has(id));
  const kept = tools.filter(isNeeded);
  const others = drawn(
    tools.filter((tool) => !isNeeded(tool)),
    seed,
    "subset",
    test.id,
  );
  return [...kept, ...others.slice(0, Math.max(0, count - kept.length))];
}

function setupFor(setup: RunSetup, test: Case): RunSetup {
  if (!test.tools && !test.system) return setup;
  const system = [setup.system, test.system].filter(Boolean).join("\n\n");
  if (!test.tools) return { ...setup, system };
  const own = test.tools.map(
    (tool): ToolSpec => ({
      ...tool,
      id: tool.name,
      place: { sourceId: "case" },
      implementation: "none",
    }),
  );
  return {
    ...setup,
    system,
    instructions: undefined,
    sources: [],
    tools: applyEdits(own, setup.edits).tools,
  };
}

/** An arm with a new order is tested in that order, and so against the order that the others really have. */
function keepsOrder({ keepOrder, arms }: Grid["plan"]): boolean {
  return (
    keepOrder || arms.some(({ variant }) => variant.edits.some(({ kind }) => kind === "order"))
  );
}

/** The ids of an arm's tools, in the two orders that all its trials share. */
const ordersOf = memoized((plan: Grid["plan"]) =>
  memoized((tools: ToolSpec[]) => {
    const forward = (keepsOrder(plan) ? tools : drawn(tools, plan.seed, "order")).map(
      ({ id }) => id,
    );
    return { forward, reversed: forward.toReversed() };
  }),
);

/** What a trial runs, from its arm's setup. Only that setup differs between the arms of a case. */
export function trialRun(
  { plan }: Grid,
  armSetup: RunSetup,
  { arm, test, repeat }: TrialPlace,
): Pick<Run, "setup" | "options"> {
  const setup = setupFor(armSetup, test);
  const count = plan.arms[arm]?.toolCount;
  const chosen =
    count === undefined
      ? undefined
      : new Set(someTools(setup, test, count, plan.seed).map(({ id }) => id));
  const order = ordersOf(plan)(setup.tools)[isOrderReversed(plan, test) ? "reversed" : "forward"];
  return {
    setup,
    options: {
      seed: Math.floor(seededRandom(plan.seed, "trial", test.id, repeat)() * 2 ** 31),
      offer: chosen ? order.filter((id) => chosen.has(id)) : order,
      ...(setup.guards.shortlist.questions && { heldOut: true }),
      // A case's own tools have no handlers, so without `results` nothing follows the first reply.
      firstStep: plan.firstStep || test.firstStep || (test.tools !== undefined && !test.results),
    },
  };
}
