import type { Arm, PlanInput } from "@/lib/domain/experiment";
import type { Fault } from "@/lib/domain/fault";
import { HARDENED, NAIVE } from "@/lib/domain/guard-presets";
import type { GuardName } from "@/lib/domain/guards";
import type { ModelSettings } from "@/lib/domain/model";
import { AS_WRITTEN, activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import { hasToolSearch, modelLabel } from "@/lib/models/providers";
import { uniqueBy } from "@/lib/utils/collections";
import { canonicalJson } from "@/lib/utils/json";
import { seededRandom, shuffled } from "@/lib/utils/random";
import { takesSteps } from "../cases/takes-steps";

export const STUDY_NAMES = {
  guards: "What does each guard buy?",
  "toolset-size": "Where do I fall off the cliff?",
  models: "Do models agree?",
} as const;
export type StudyKind = keyof typeof STUDY_NAMES;

/** A plan, or a message that says what the project needs before the study can run. */
export type Study = PlanInput | { lacking: string };

/** More would narrow the intervals by little, and every arm runs them all. */
const MOST_CASES = 200;
const FEWEST_TOOLS = 5;
const MOST_SIZES = 6;

const FAULTS: Fault[] = [
  { kind: "wrong-types", rate: 0.25 },
  { kind: "tool-429", rate: 0.25 },
];
const GUARD_STEPS: [label: string, guards: GuardName[]][] = [
  ["Naive", []],
  ["+ Validation", ["validation", "inventedParameters", "repair"]],
  ["+ Parallel", ["parallel"]],
  ["+ Retries", ["retry", "modelRetry"]],
];

function planOf(kind: StudyKind, project: Project, arms: Arm[]): Study {
  // A case with its own tools is graded on one reply, and does not use the project's tools.
  const fitting = project.cases.filter(({ tools }) => kind === "models" || !tools);
  if (fitting.length === 0)
    return { lacking: "It needs cases that ask for the project's own tools." };
  const cases = shuffled(fitting, seededRandom(1, "study")).slice(0, MOST_CASES);
  return {
    kind,
    name: STUDY_NAMES[kind],
    arms,
    // A study compares speed and cost too, which a cached answer does not have.
    cache: false,
    caseIds: cases.map(({ id }) => id),
    firstStep: kind !== "guards" && !cases.some(takesSteps),
    // The matcher has no rate limit, but with many more at once the times would measure the queue.
    concurrency: arms.every(({ model }) => model.provider === "builtin") ? 16 : 8,
  };
}

function armOf(project: Project, label: string, changes: Partial<Arm>): Arm {
  const { model, guards } = project;
  return { label, variant: activeVariant(project), model, guards, faults: [], ...changes };
}

/** Each arm adds to the one before. Until parallel calls are added, the model is asked for one call a step. */
export function guardsStudy(project: Project): Study {
  let guards = { ...NAIVE, limits: project.guards.limits };
  const arms = GUARD_STEPS.map(([label, added]) => {
    guards = { ...guards, ...Object.fromEntries(added.map((name) => [name, HARDENED[name]])) };
    const model = { ...project.model, parallelToolCalls: guards.parallel.on ? undefined : false };
    return armOf(project, label, { variant: AS_WRITTEN, model, guards, faults: FAULTS });
  });
  const variant = activeVariant(project);
  const edited = arms.slice(-1).map((arm) => ({ ...arm, label: `+ ${variant.name}`, variant }));
  return planOf("guards", project, variant.edits.length > 0 ? [...arms, ...edited] : arms);
}

/** From five to all, each the same multiple of the one before. */
function sizesUpTo(all: number): number[] {
  const steps = Math.min(MOST_SIZES - 1, Math.ceil(Math.log2(all / FEWEST_TOOLS)) + 1);
  const sizeAt = (step: number): number =>
    Math.round(FEWEST_TOOLS * (all / FEWEST_TOOLS) ** (step / steps));
  return [...new Set(Array.from({ length: steps + 1 }, (_, step) => sizeAt(step)))];
}

/** A shortlist does nothing to a toolset no larger than itself, so those sizes run once. */
export function toolsetSizeStudy(project: Project, toolCount: number): Study {
  if (toolCount <= FEWEST_TOOLS) return { lacking: `It needs more than ${FEWEST_TOOLS} tools.` };
  const { shortlist } = project.guards;
  const kept = toolCount >= 2 * shortlist.tools ? shortlist.tools : FEWEST_TOOLS;
  const sizes = sizesUpTo(toolCount);
  const sized = (size: number, on: boolean): Arm =>
    armOf(project, on ? `${size} tools, shortlist of ${kept}` : `${size} tools`, {
      toolCount: size,
      model: { ...project.model, toolSearch: undefined },
      guards: { ...project.guards, shortlist: { ...shortlist, on, tools: kept } },
    });
  const searched = (size: number): Arm => ({
    ...sized(size, false),
    label: `${size} tools, provider's search`,
    model: { ...project.model, toolSearch: project.model.toolSearch ?? "bm25" },
  });
  return planOf("toolset-size", project, [
    ...sizes.map((size) => sized(size, false)),
    ...sizes.filter((size) => size > kept).map((size) => sized(size, true)),
    // At the full size only, since that is the choice that the user has to make.
    ...(hasToolSearch(project.model) ? [searched(toolCount)] : []),
  ]);
}

export function modelsStudy(project: Project, models: ModelSettings[]): Study {
  const distinct = uniqueBy(models, canonicalJson).filter(({ id }) => id);
  if (distinct.length < 2) return { lacking: "It needs two different models. Add another." };
  const labels = distinct.map(modelLabel);
  const arms = distinct.map((model, at) => {
    const label = modelLabel(model);
    return armOf(project, labels.indexOf(label) < at ? `${label} ${at + 1}` : label, { model });
  });
  return planOf("models", project, arms);
}
