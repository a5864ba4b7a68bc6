import type { Variant } from "@/lib/domain/edit";
import type { Plan, PlanInput } from "@/lib/domain/experiment";
import { HARDENED, NAIVE, presetOf } from "@/lib/domain/guard-presets";
import type { Guards } from "@/lib/domain/guards";
import type { ModelSettings } from "@/lib/domain/model";
import { AS_WRITTEN, activeVariant } from "@/lib/domain/new-project";
import type { Project } from "@/lib/domain/project";
import { modelLabel } from "@/lib/models/providers";
import { variantTitle } from "@/lib/schema/setup-title";
import { listed } from "@/lib/utils/phrases";

export type PlanChoices = Pick<
  Plan,
  | "agent"
  | "repeats"
  | "firstStep"
  | "keepOrder"
  | "cache"
  | "stopEarly"
  | "concurrency"
  | "budget"
  | "allowWrites"
> & {
  variantIds: string[];
  models: ModelSettings[];
  /** Names from `guardOptions`. */
  guards: string[];
  withFaults: boolean;
};

/** A variant with no edits is the source again, so it is not offered. */
export function variantOptions({ variants }: Project): Variant[] {
  return [AS_WRITTEN, ...variants.filter(({ edits }) => edits.length > 0)];
}

/** The weakest first, so that it is the baseline. */
export function guardOptions({ guards }: Project): Map<string, Guards> {
  return new Map([
    ["Naive", { ...NAIVE, limits: guards.limits }],
    ["Hardened", { ...HARDENED, limits: guards.limits }],
    [presetOf(guards), guards],
  ]);
}

/** The source as written against the active variant, all else as on the workbench. */
export function defaultChoices(project: Project): PlanChoices {
  return {
    variantIds: [AS_WRITTEN.id, activeVariant(project).id],
    models: [project.model],
    guards: [presetOf(project.guards)],
    withFaults: true,
    repeats: 1,
    firstStep: false,
    keepOrder: false,
    concurrency: 8,
    budget: {},
    allowWrites: false,
  };
}

/** The user's agent brings its own model and guards, so only its variants can be compared. */
export function withAgent(project: Project, choices: PlanChoices): PlanChoices {
  const { models, guards } = defaultChoices(project);
  return { ...choices, agent: true, models, guards, withFaults: false };
}

/** Every combination is an arm, labelled by what sets it apart. */
export function planOf(project: Project, choices: PlanChoices): PlanInput {
  const { variantIds, models, guards: guardNames, withFaults, ...settings } = choices;
  const variants = variantOptions(project).filter(({ id }) => variantIds.includes(id));
  const guardSets = [...guardOptions(project)].filter(([name]) => guardNames.includes(name));
  const arms = models.flatMap((model) =>
    guardSets.flatMap(([guardsName, guards]) =>
      variants.map((variant) => {
        const apart = [
          variants.length > 1 && variant.name,
          models.length > 1 && modelLabel(model),
          guardSets.length > 1 && guardsName,
        ];
        const label = apart.filter(Boolean).join(" · ") || variant.name;
        return { label, variant, model, guards, faults: withFaults ? project.faults : [] };
      }),
    ),
  );
  const [first = "", ...others] = arms.map(({ label, variant }) =>
    label.startsWith(variant.name)
      ? variantTitle(variant) + label.slice(variant.name.length)
      : label,
  );
  const name = others.length > 0 ? `${listed(others)} against ${first}` : first;
  return {
    ...settings,
    name: others.length > 2 ? `${others.length} arms against ${first}` : name,
    arms,
  };
}
