import { isDeepStrictEqual } from "node:util";
import { fitsAgent } from "@/lib/domain/agent-cases";
import {
  EXPERIMENT_FORMAT,
  type ExperimentDesign,
  Plan,
  type PlanInput,
} from "@/lib/domain/experiment";
import { judgeFor } from "@/lib/domain/judge";
import { LIMITS } from "@/lib/domain/limits";
import { allowedHosts } from "@/lib/domain/origins";
import { describeProblem } from "@/lib/domain/problems";
import type { Project } from "@/lib/domain/project";
import type { RunSetup } from "@/lib/domain/run";
import { withoutPastedBlocks } from "@/lib/domain/server-blocks";
import { checkCase } from "@/lib/experiments/cases/check-case";
import { checkArmsFitAgent } from "@/lib/experiments/trials/agent-limits";
import { trialCount } from "@/lib/experiments/trials/trial-run";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { compileSources } from "@/lib/sources/compile";
import { InputError, withPlace } from "@/lib/utils/errors";
import { plural } from "@/lib/utils/phrases";
import { buildSetup } from "../runs/run-setup";

export function designOf(project: Project, given: PlanInput): ExperimentDesign {
  const plan = Plan.parse(given);
  const chosen = plan.caseIds && new Set(plan.caseIds);
  const { toolSettings, hosts, system } = project;
  const sources = withoutPastedBlocks(project.sources);
  for (const arm of plan.arms) arm.sources &&= withoutPastedBlocks(arm.sources);
  const cases = project.cases.filter(
    (test) => (chosen?.has(test.id) ?? true) && (!plan.agent || fitsAgent(test)),
  );
  const design = {
    version: EXPERIMENT_FORMAT,
    sources,
    toolSettings,
    hosts,
    system,
    plan,
    cases,
  } as const;
  const judge = judgeFor({ ...project, cases });
  return judge ? { ...design, judge } : design;
}

function checkSize(design: ExperimentDesign): void {
  const { cases } = design;
  if (cases.length === 0 && design.plan.agent) {
    throw new InputError(
      "There is no case that your agent can run, since it is given only a question. Run cases that have a history, several turns or results on Whetstone's own loop.",
    );
  }
  if (cases.length === 0) throw new InputError("There are no cases to run. Add some first.");
  if (trialCount(design) > LIMITS.trials) {
    throw new InputError(
      `That is ${plural(trialCount(design), "trial")}, and the limit is ${LIMITS.trials.toLocaleString("en")}. Use fewer cases, arms or repeats.`,
    );
  }
  const ids = new Set<string>();
  const twice = cases.find(({ id }) => ids.size === ids.add(id).size);
  if (twice) throw new InputError(`Two cases have the id "${twice.id}". Give each its own.`);
}

/** Each arm's setup, once it is clear that the design can run. */
export async function setupsOf(design: ExperimentDesign, sandbox: Sandbox): Promise<RunSetup[]> {
  checkSize(design);
  if (design.plan.agent) checkArmsFitAgent(design);
  const setups: RunSetup[] = [];
  const toolIds = new Set<string>();
  let broken = "";
  for (const arm of design.plan.arms) {
    const {
      variant,
      model,
      guards,
      faults,
      sources = design.sources,
      system = design.system,
    } = arm;
    const compiled = await compileSources(sources, sandbox);
    for (const { id } of compiled.tools) toolIds.add(id);
    const error = compiled.problems.find(({ severity }) => severity === "error");
    if (error) broken = ` (a tool did not load: ${describeProblem(error)})`;
    setups.push(
      buildSetup({ ...design, sources, system, model, guards, faults }, variant, compiled),
    );
  }
  for (const test of design.cases) {
    withPlace(`The case "${test.prompt.slice(0, 60)}"${broken}`, () => checkCase(test, toolIds));
  }
  return setups;
}

/** A design keeps the hosts and servers that it began with, but only while the project allows them. */
export function checkStillAllowed(design: ExperimentDesign, project: Project): void {
  const { arms, firstStep } = design.plan;
  if (firstStep) return;
  const refusal = (what: string): InputError =>
    new InputError(
      `This experiment uses ${what}, which the project no longer allows. Allow it again under Connections and resume, or start a new experiment.`,
    );
  if (
    design.sources.some(({ native }) => native) &&
    !project.sources.some(({ native }) => native)
  ) {
    throw new InputError(
      "This experiment runs your code with --native. Serve the tools with it again and resume, or start a new experiment.",
    );
  }
  const hosts = allowedHosts(project);
  const host = allowedHosts(design).find((origin) => !hosts.includes(origin));
  if (host) throw refusal(host);
  for (const { server } of arms.flatMap(({ sources = design.sources }) => sources)) {
    if (!server?.on) continue;
    const same = project.sources.filter(
      (now) => now.server?.on && isDeepStrictEqual(now.server.address, server.address),
    );
    if (same.length === 0) throw refusal(`the server \`${server.name}\``);
    if (server.trusted && !same.some((now) => now.server?.trusted)) {
      throw refusal(`trust in the server \`${server.name}\``);
    }
  }
}
