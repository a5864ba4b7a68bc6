import { fitsAgent } from "@/lib/domain/agent-cases";
import type { Case } from "@/lib/domain/case";
import type { Arm, Estimate, ExperimentDesign } from "@/lib/domain/experiment";
import { AS_WRITTEN, activeVariant } from "@/lib/domain/new-project";
import {
  OPTIMIZATION_FORMAT,
  type Optimization,
  type OptimizeRequest,
} from "@/lib/domain/optimization";
import type { RunSetup } from "@/lib/domain/run";
import { checkCostIsCountable, checkDesignIsCountable } from "@/lib/experiments/budget/call-cost";
import { takesSteps } from "@/lib/experiments/cases/takes-steps";
import { trialsFor } from "@/lib/experiments/optimize/optimize";
import { RULES, WRITER_RULES } from "@/lib/experiments/optimize/rules/all-rules";
import type { Rule } from "@/lib/experiments/optimize/rules/rule";
import { MOST_REWRITES } from "@/lib/experiments/optimize/rules/writer-rules";
import { type CaseSplit, splitCases } from "@/lib/experiments/optimize/split-cases";
import { withheldTools } from "@/lib/experiments/trials/agent-limits";
import { estimate, estimateCalls, sumEstimates } from "@/lib/experiments/trials/estimate";
import type { Sandbox } from "@/lib/sandbox/sandbox";
import { InputError } from "@/lib/utils/errors";
import { hashOf } from "@/lib/utils/hash";
import { plural } from "@/lib/utils/phrases";
import type { Projects } from "../projects/projects";
import { designOf, setupsOf } from "./design";
import { keyOfDesign } from "./optimization-keys";

const REWRITE_TOKENS = { input: 500, output: 100 };
/** In passes over the searched cases: the start, the races and their confirmation, and the cross-validation. */
const PASSES = { start: 1, firstRound: 3, laterRound: 1.5, end: 3 };

export type PreparedOptimization = {
  request: OptimizeRequest;
  design: ExperimentDesign;
  arm: Arm;
  setup: RunSetup;
  parts: CaseSplit;
  rules: Rule[];
  state: Optimization & Required<Pick<Optimization, "journal">>;
};

/** Refuses an optimization that could not reach a verdict, before anything is spent. */
export async function prepareOptimization(
  { projects, sandbox }: { projects: Pick<Projects, "require">; sandbox: Sandbox },
  { projectId, plan: request }: { projectId: string; plan: OptimizeRequest },
): Promise<PreparedOptimization> {
  const project = await projects.require(projectId);
  const { rewriter, rounds, textOnly, ...settings } = request;
  const cases = project.cases.filter((test) => (request.agent ? fitsAgent(test) : !test.tools));
  const leftOut = project.cases.length - cases.length;
  if (cases.length === 0 && leftOut > 0 && !request.agent) {
    throw new InputError(
      "These cases bring their own tools, so they do not use the tools that the optimizer changes. Add cases that expect your tools.",
    );
  }
  const parts = splitCases(cases, request.seed);
  const { model, guards } = project;
  const faults = request.agent ? [] : project.faults;
  const variant = activeVariant(project);
  const label = variant.edits.length > 0 ? variant.name : AS_WRITTEN.name;
  const arm: Arm = { label, variant, model, guards, faults };
  const firstStep = request.firstStep ?? !cases.some(takesSteps);
  const design = designOf(
    { ...project, cases },
    // The order of the tools is one of the things to improve, so it is the one that ships.
    { ...settings, name: "", kind: "optimizer", arms: [arm], firstStep, keepOrder: true },
  );
  await checkDesignIsCountable(design);
  await checkCostIsCountable(request.budget, [{ model: rewriter }], "--rewriter-price");
  const [setup] = (await setupsOf(design, sandbox)) as [RunSetup];

  const isBuiltin = rewriter.provider === "builtin";
  const rules = RULES.filter((rule) => {
    // A user's own agent cannot be given a setting from outside.
    if (rule.needsCode) return !textOnly && !request.agent;
    return !(textOnly && rule.changesCode) && !(isBuiltin && WRITER_RULES.includes(rule));
  });
  const trials = trialsFor(parts, request.repeats);
  const fewestCalls = 2 * trials.pass + trials.verdict;
  if ((request.budget.modelCalls ?? Infinity) < fewestCalls) {
    throw new InputError(
      `One round and the verdict take at least ${plural(fewestCalls, "model call")}. Raise the budget, or give fewer cases.`,
    );
  }
  const state: PreparedOptimization["state"] = {
    version: OPTIMIZATION_FORMAT,
    status: "running",
    message: "Starting",
    model,
    agent: request.agent,
    rewriter,
    variant,
    parts: {
      learning: parts.learning.length,
      choosing: parts.choosing.length,
      heldOut: parts.heldOut.length,
    },
    rounds: [],
    chosen: 0,
    edits: [],
    changes: [],
    attempts: [],
    journal: {
      request,
      fingerprint: hashOf([keyOfDesign(design), rewriter, rounds, textOnly]),
      experimentIds: {},
      rewrites: {},
    },
    notes:
      leftOut > 0
        ? [
            `It left out ${plural(leftOut, "case")} with ${request.agent ? "a history, several turns, a system prompt or " : ""}tools of their own.`,
          ]
        : [],
    modelCalls: 0,
    costUsd: 0,
  };
  return { request, design, arm, setup, parts, rules, state };
}

/** Assumes that every round finds something, and that no answer is cached. */
export async function estimateOptimization({
  request,
  design,
  setup,
  parts,
}: PreparedOptimization): Promise<Estimate> {
  const { rounds, repeats, rewriter } = request;
  const running = (cases: Case[], times: number) =>
    estimate({ ...design, cases, plan: { ...design.plan, repeats: times } }, [setup]);
  const passes = PASSES.start + PASSES.firstRound + (rounds - 1) * PASSES.laterRound + PASSES.end;
  const rewrites =
    rewriter.provider === "builtin" ? 0 : rounds * Math.min(MOST_REWRITES, setup.tools.length);
  const all = await Promise.all([
    running([...parts.learning, ...parts.choosing], Math.ceil(passes)),
    running(parts.heldOut, 3 * repeats),
    ...(rewrites > 0
      ? [
          estimateCalls(
            rewriter,
            { label: "the rewriter", trials: 0, calls: rewrites, mostCalls: rewrites },
            REWRITE_TOKENS,
          ),
        ]
      : []),
  ]);
  const withheld = request.agent ? withheldTools(design.plan, [setup]) : undefined;
  return { ...sumEstimates(all), mocked: [], withheld };
}
