import type { CaseTurn } from "@/lib/domain/case";
import type { Confusion } from "@/lib/domain/experiment-results";
import { type FailureClass, INVENTED, NONE } from "@/lib/domain/grade-labels";
import { UNNAMED_TOOL } from "@/lib/domain/tool-ids";
import { isObject } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import { type GradedCall, isCallTo, meets } from "./graded-calls";
import { wrongValue } from "./match-arguments";
import { comesInOrder, pairUp } from "./pair-up";

export type FirstTryMistake = { failure: FailureClass; reason: string };

export function isForbidden({ forbidden = [] }: CaseTurn, call: GradedCall): boolean {
  return forbidden.some((id) => call.tool?.id === id);
}

function failedInTool({ end }: GradedCall): boolean {
  return end?.outcome === "tool-error" || end?.outcome === "timeout";
}

/** Without those that the case allows on the way. */
export function callsThatCount(
  { expect, allowed = [] }: CaseTurn,
  calls: GradedCall[],
): GradedCall[] {
  const free = allowed.filter((id) => !expect.some(({ tool }) => tool === id));
  return calls.filter((call) => !free.some((id) => isCallTo(id, call)));
}

export function unrecovered({ name, end }: GradedCall): FirstTryMistake {
  const why = end?.error?.message ?? end?.outcome;
  return {
    failure: "no-recovery",
    reason: `${code(name)} failed and nothing made up for it: ${why}`,
  };
}

function strayCall(
  test: CaseTurn,
  call: GradedCall,
  taken: (GradedCall | undefined)[],
): FirstTryMistake {
  const called = `Called ${code(call.name)}`;
  if (test.expect.length === 0) {
    return { failure: "needless-call", reason: `${called}, and no tool was needed.` };
  }
  if (call.name === UNNAMED_TOOL && call.flaw) {
    return { failure: "malformed-arguments", reason: call.flaw };
  }
  if (!call.tool) return { failure: "wrong-tool", reason: `${called}, which does not exist.` };
  if (isForbidden(test, call)) {
    return { failure: "wrong-tool", reason: `${called}, which is forbidden.` };
  }
  if (call.flaw && test.expect.some(({ tool }) => isCallTo(tool, call))) {
    return { failure: "malformed-arguments", reason: `${called}: ${call.flaw}` };
  }
  const open = test.expect.filter((_, index) => (taken[index]?.step ?? Infinity) > call.step);
  const [first] = open;
  if (!first) return { failure: "needless-call", reason: `${called} too, which was not needed.` };

  const meant = open.find(({ tool }) => isCallTo(tool, call));
  const wrong =
    meant && isObject(call.input) && wrongValue(meant, call.input, call.tool.inputSchema);
  if (wrong) return { failure: "wrong-values", reason: `${called}, but ${wrong}.` };
  return { failure: "wrong-tool", reason: `${called} instead of ${code(first.tool)}.` };
}

/** The first thing that is wrong with the calls as the model wrote them. */
export function firstMistake(test: CaseTurn, calls: GradedCall[]): FirstTryMistake | undefined {
  const taken = pairUp(test.expect, calls, meets);
  const broken = calls.find(failedInTool);
  // Calls made after a tool has failed count as recovery, not as mistakes.
  const stray = calls.find(
    (call) =>
      !taken.includes(call) && (call.step <= (broken?.step ?? Infinity) || isForbidden(test, call)),
  );
  if (stray) return strayCall(test, stray, taken);

  const missing = test.expect[taken.indexOf(undefined)];
  if (missing && broken) return unrecovered(broken);
  if (missing) return { failure: "no-call", reason: `Did not call ${code(missing.tool)}.` };
  if (test.ordered && !comesInOrder(test.expect, calls, meets)) {
    const order = calls.map(({ name }) => code(name)).join(", then ");
    return { failure: "wrong-order", reason: `Called ${order}, which is out of order.` };
  }
  return undefined;
}

/** Pairs each expected tool with the tool that the model called first. */
export function confusionsOf({ expect }: CaseTurn, calls: GradedCall[]): Confusion[] {
  // The provider did not say which tool the model chose.
  if (calls[0]?.name === UNNAMED_TOOL) return [];
  const first = calls.filter(
    (call, index) => index < expect.length || call.step === calls[0]?.step,
  );
  const taken = pairUp(expect, first, ({ tool }, call) => isCallTo(tool, call));
  const others = first
    .filter((call) => !taken.includes(call))
    .map(({ tool }) => tool?.id ?? INVENTED);
  const cells = expect.map(({ tool }, index) => ({
    expected: tool,
    called: taken[index] ? tool : (others.shift() ?? NONE),
  }));
  cells.push(...others.map((called) => ({ expected: NONE, called })));
  return cells.length > 0 ? cells : [{ expected: NONE, called: NONE }];
}
