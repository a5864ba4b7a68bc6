import type { Outcome } from "@/lib/domain/event";
import type { Fix } from "@/lib/domain/insights";
import { type Counts, detailsOf } from "@/lib/domain/tally";
import { nearestNames } from "@/lib/similarity/nearest-names";
import { code } from "@/lib/utils/phrases";

export type ToolCounts = { tool: string; name: string; invented: boolean; counts: Counts };

const MAX_FIXES = 5;
/** The weight of a call that a guard rescued, where a failed call has weight 1. */
const RESCUED_WEIGHT = 0.25;

type Remedy = { problem: string; advice: string; tab?: keyof typeof ACTIONS };

const ACTIONS = {
  describe: "Edit the description",
  source: "Open the source",
  run: "Open its settings",
};

/** Calls that a person stopped, denied or interrupted have no remedy. */
const REMEDIES: Partial<Record<Outcome, Remedy>> = {
  "invalid-arguments": {
    problem: "gets invalid arguments",
    advice: "Say in the parameter's description what it takes, with an example.",
    tab: "describe",
  },
  "malformed-json": {
    problem: "gets malformed arguments",
    advice: "Turn on strict mode in the model menu, or give the tool flatter parameters.",
  },
  truncated: {
    problem: "has its arguments cut off",
    advice: "Raise the limit on output tokens in the model menu.",
  },
  "missing-dependency": {
    problem: "is called before the tool that it depends on",
    advice: "Say in its description which tool comes first.",
    tab: "describe",
  },
  "repeated-call": {
    problem: "is called again and again with the same arguments",
    advice: "Say in its description what an empty or unchanged result means, and what to do then.",
    tab: "describe",
  },
  cycle: {
    problem: "ends up calling itself",
    advice: "Break the cycle of tools that call each other.",
    tab: "source",
  },
  "over-limit": {
    problem: "runs into a limit",
    advice: "Look for a loop in these runs. If there is none, raise the limit under Guards.",
  },
  timeout: {
    problem: "times out",
    advice: "Give it a longer timeout or a fallback, or make it do less at a time.",
    tab: "run",
  },
  "tool-error": {
    problem: "fails when it runs",
    advice: "Read its errors. Fix the handler, or give it a fallback.",
    tab: "run",
  },
};

type Ranked = Fix & { weight: number };

function fixOf(
  { tool, name }: ToolCounts,
  remedy: Remedy,
  calls: number,
  filter: Fix["filter"],
): Ranked {
  const { problem, advice, tab } = remedy;
  return {
    title: `${code(name)} ${problem}`,
    advice,
    calls,
    filter: { tool, injected: "no", ...filter },
    place: tab && { toolId: tool, tab },
    action: tab ? ACTIONS[tab] : "Open the workbench",
    weight: filter.only ? calls * RESCUED_WEIGHT : calls,
  };
}

function toolFixes(tool: ToolCounts): Ranked[] {
  const { counts } = tool;
  const fixes = detailsOf<Outcome>(counts, "outcome").flatMap(([outcome, all]) => {
    const calls = all - (counts.get(`injected:${outcome}`) ?? 0);
    const remedy = outcome === "unknown-tool" ? INVENTED_NAME : REMEDIES[outcome];
    if (!remedy) return [];
    const [field] = outcome === "invalid-arguments" ? (detailsOf(counts, "refused")[0] ?? []) : [];
    const problem = remedy.problem + (field ? `, most often in ${code(field)}` : "");
    return fixOf(tool, { ...remedy, problem }, calls, { outcome });
  });
  const [field, repairs] = detailsOf(counts, "repaired")[0] ?? [];
  if (field && repairs) {
    const problem = `needs its ${code(field)} repaired`;
    const advice = "A guard saved these calls. Say in the parameter's description what it takes.";
    fixes.push(
      fixOf(tool, { problem, advice, tab: "describe" }, repairs, { only: "repaired", field }),
    );
  }
  const flaky = {
    problem: "works only after a retry",
    advice: "Retries saved these calls, and made them slow. Cache it, or fix the handler.",
    tab: "run",
  } as const;
  fixes.push(fixOf(tool, flaky, counts.get("flaky") ?? 0, { only: "retried", outcome: "ok" }));
  return fixes.filter(({ calls }) => calls > 0);
}

const INVENTED_NAME: Remedy = {
  problem: "is called, and there is no such tool",
  advice: "Add the tool, or say in the system prompt that there is none for this.",
};

/** What to fix first, ranked by how many calls each problem affects. Injected faults are left out. */
export function fixesOf(tools: ToolCounts[]): Fix[] {
  const real = tools.filter(({ invented }) => !invented);
  return tools
    .flatMap(toolFixes)
    .sort((a, b) => b.weight - a.weight || (a.title < b.title ? -1 : 1))
    .slice(0, MAX_FIXES)
    .map(({ weight: _weight, ...fix }): Fix => {
      const { outcome, tool = "" } = fix.filter;
      if (outcome !== "unknown-tool") return fix;
      const [nearest] = nearestNames(
        tool,
        real.map(({ name }) => name),
      );
      const renamed = real.find((each) => each.tool === tool);
      const meant = renamed ?? real.find(({ name }) => name === nearest);
      if (!meant || meant.name === tool) return fix;
      return {
        ...fix,
        advice: renamed
          ? `It is now called ${code(meant.name)}. Look for the old name in descriptions and the system prompt.`
          : `The nearest name is ${code(meant.name)}. If the model means that one, rename it or say so in its description.`,
        place: { toolId: meant.tool, tab: "describe" },
        action: ACTIONS.describe,
      };
    });
}
