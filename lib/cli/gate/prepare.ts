import { basename } from "node:path";
import type { Case, CasesRead } from "@/lib/domain/case";
import type { Edit } from "@/lib/domain/edit";
import type { Arm, PlanInput } from "@/lib/domain/experiment";
import type { ToolChange } from "@/lib/domain/gate-report";
import type { Project } from "@/lib/domain/project";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { editedAgent } from "@/lib/server/runs/run-setup";
import { InputError } from "@/lib/utils/errors";
import type { Combination } from "../config/combinations";
import type { ConfigFile } from "../config/contract";
import { readPrompt } from "../config/read-config-file";
import { planFromFlags, projectFromFlags } from "../flags/read-flags";
import { requireJudge } from "../flags/read-judge";
import { baselineEdits, loadTested, type Tested } from "../input/load-agent";
import { readCasesFile } from "../input/read-cases";
import { readFittingEdits } from "../input/read-edits";
import { type Baseline, loadBaseline } from "./baseline";
import { changesBetween, type Side } from "./tool-changes";

const PARTIAL_PROMPT =
  "Parts of the system prompt are made only when your application runs, and were left out.";

/** A combination that is ready to run. The last arm of its plan is the one under test. */
export type Prepared = Combination & {
  tested: Tested;
  project: Project;
  cases: Case[];
  plan: PlanInput;
  baseline?: { name: string; changes: ToolChange[] };
  notes: string[];
};

export function usesMatcher({ plan }: Prepared): boolean {
  return !plan.agent && plan.arms.some(({ model }) => model.provider === "builtin");
}

/** An agent builds its own prompt, so the baseline's text is put in place of today's within it. */
function baselineSystemEdits(sent: string, now: string, before: string, name: string): Edit[] {
  if (now === before) return [];
  if (now && sent.includes(now))
    return [{ kind: "system", was: sent, text: sent.replace(now, () => before) }];
  throw new InputError(
    `The system prompt has changed since ${name}, and your agent does not send it word for word, so the earlier one cannot be put in its place.`,
  );
}

async function prepareOne(
  combination: Combination,
  { tested, cases, baseline }: { tested: Tested; cases: Case[]; baseline?: Baseline | string },
): Promise<Prepared> {
  const { path, flags, prompt } = combination;
  const { loaded } = tested;
  const hasAgent = flags.agent !== undefined;
  const written = prompt === undefined ? (tested.foundSystem ?? "") : await readPrompt(prompt);
  const own = hasAgent ? tested.project : projectFromFlags({ ...flags, system: written }, loaded);
  const project = { ...own, cases, judge: requireJudge(flags, cases) };
  const { model, guards, faults, system } = project;
  function armOf(label: string, edits: Edit[] = []): Arm {
    return { label, variant: { id: label, name: label, edits }, model, guards, faults, system };
  }
  const name = hasAgent ? "Your agent" : path === "." ? "This folder" : (path ?? flags.cases);
  const edits = await readFittingEdits(flags.edits, loaded.tools, system);
  const after = armOf(flags.edits === undefined ? name : `${name} with ${flags.edits}`, edits);

  async function armOfBaseline({ name, loaded: old, systemFor }: Baseline): Promise<Arm> {
    const earlier = (await systemFor(prompt)) ?? written;
    if (!hasAgent) return { ...armOf(name), sources: old?.sources, system: earlier };
    return armOf(name, [
      ...(old ? baselineEdits(loaded.tools, old.tools, name) : []),
      ...baselineSystemEdits(system, written, earlier, name),
    ]);
  }
  const given = typeof baseline === "object" ? baseline : undefined;
  const unedited = flags.edits === undefined ? undefined : armOf(name);
  const before = given ? await armOfBaseline(given) : unedited;

  function sideOf(arm: Arm): Side {
    const { tools, sources } = (arm.sources && given?.loaded) || loaded;
    return { sources, ...editedAgent(tools, { ...project, ...arm }, arm.variant) };
  }
  const title = `eval ${basename(flags.cases)}${flags.isFromFile ? `, ${combination.label}` : ""}`;
  return {
    ...{ ...combination, tested, project, cases },
    plan: {
      ...planFromFlags(flags, tested.spent),
      name: title,
      stopEarly: flags.stopEarly,
      arms: before ? [before, after] : [after],
    },
    baseline: before && {
      name: before.label,
      changes: changesBetween(sideOf(before), sideOf(after)),
    },
    notes: [
      baseline,
      !hasAgent &&
        prompt === undefined &&
        loaded.sources[0]?.group?.isSystemPartial &&
        PARTIAL_PROMPT,
    ].filter((note) => typeof note === "string"),
  };
}

/** Reads the tools, the baseline and the cases, which all combinations share. */
export async function prepare(
  [first, ...others]: [Combination, ...Combination[]],
  context: { config?: ConfigFile; sandbox: Sandbox },
): Promise<Omit<CasesRead, "cases"> & { all: [Prepared, ...Prepared[]] }> {
  const { flags } = first;
  // One file may be named for both. In promptfoo's the cases share its tools, and in BFCL's each has its own.
  const bringOwnTools =
    first.path === flags.cases && (await readCasesFile(flags)).cases.every(({ tools }) => tools);
  const path = bringOwnTools ? undefined : first.path;
  const tested = await loadTested(path, context.sandbox, flags);
  const baseline = await loadBaseline({ ...first, path }, context);
  const earlierTools = (typeof baseline === "object" && baseline.loaded?.tools) || [];
  const read = await readCasesFile(flags, [...earlierTools, ...tested.loaded.tools]);
  const ready = (each: Combination): Promise<Prepared> =>
    prepareOne(each, { tested, baseline, cases: read.cases });
  return { ...read, all: [await ready(first), ...(await Promise.all(others.map(ready)))] };
}
