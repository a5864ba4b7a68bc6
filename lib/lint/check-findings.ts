// "Check on my model": which cases can test a finding, and what their trials say of it.
import type { Case } from "@/lib/domain/case";
import type { Trial } from "@/lib/domain/experiment-results";
import type { Finding } from "@/lib/domain/finding";
import type { ToolSpec } from "@/lib/domain/tool";
import { originalIdsOf } from "@/lib/domain/tool-ids";
import { groupBy, uniqueBy } from "@/lib/utils/collections";
import { code, plural } from "@/lib/utils/phrases";
import { hasName } from "./mentions";

export type FindingCheck = {
  verdict: "confirmed" | "cleared" | "untested";
  /** The evidence, as a sentence. */
  words: string;
  /** The first run that shows the harm. */
  runId?: string;
};

export type CheckedFinding = Finding & { check?: FindingCheck };

/** A first reply is enough, and one order of tools is what an agent really sends. */
export const CHECK_PLAN = { name: "Check of findings", firstStep: true, keepOrder: true };
const MOST_CASES_PER_TOOL = 10;
/** With fewer, a finding is not cleared. Five clean cases still allow a fault in one call of two. */
const FEWEST_CASES_TO_CLEAR = 5;

/** What a finding predicts: the cases in which it could show, and whether a trial shows it. */
type Prediction = {
  isAtRisk: (test: Case) => boolean;
  shows: (trial: Trial, test: Case) => boolean;
  /** Whether a trial that does not show it counts against it. */
  couldShow?: (trial: Trial, test: Case) => boolean;
};

const expectedOf = (test: Case): string => test.expect[0]?.tool ?? "";
/** What a reason has in backticks. */
const quotedIn = (reason: string): string => reason.match(/`[^`]*`/g)?.join(" ") ?? "";
const pickedRight = ({ grade }: Trial, test: Case): boolean =>
  grade.confusions.some(({ called }) => called === expectedOf(test));

function predictionOf(finding: Finding, tools: Map<string, ToolSpec>): Prediction | undefined {
  const { harm, severity, subjects = [] } = finding;
  if (severity === "error" || finding.tools.length === 0) return undefined;
  // Cases know a merged tool by its originals, and a wrong call by the merged tool's own id.
  const ids = new Set(
    finding.tools.flatMap((id) => {
      const tool = tools.get(id);
      return tool ? [id, ...originalIdsOf(tool)] : [id];
    }),
  );
  const isOwn = (test: Case): boolean => ids.has(expectedOf(test));
  const calledWrongly = ({ grade }: Trial): boolean =>
    grade.confusions.some(({ expected, called }) => called !== expected && ids.has(called));
  const fields = subjects.map((subject) => subject.split(".")[0] ?? "").filter(Boolean);
  switch (harm) {
    case "mix-up":
      return { isAtRisk: isOwn, shows: calledWrongly };
    case "overused":
      return { isAtRisk: (test) => !isOwn(test), shows: calledWrongly };
    case "overlooked":
      return { isAtRisk: isOwn, shows: (trial, test) => !pickedRight(trial, test) };
    case "misled":
    case "bad-arguments":
      return {
        isAtRisk: isOwn,
        shows: ({ grade: { failure, reason = "" } }) =>
          failure === "wrong-tool"
            ? subjects.some((name) => reason.startsWith(`Called ${code(name)}`))
            : (failure === "wrong-values" || failure === "malformed-arguments") &&
              (fields.length === 0 || fields.some((field) => hasName(quotedIn(reason), field))),
        // A case that does not say what the value should be cannot find it wrong.
        couldShow: (trial, { expect: [call] }) =>
          trial.grade.firstTry &&
          fields.some((field) => Object.hasOwn({ ...call?.arguments, ...call?.accepted }, field)),
      };
    default:
      return undefined;
  }
}

/** The first reply says nothing of a case that takes several calls, or that brings its own tools. */
function isOneStep({ expect, allowed = [], tools }: Case): boolean {
  return expect.length <= 1 && allowed.length === 0 && !tools;
}

const byId = (tools: ToolSpec[]): Map<string, ToolSpec> =>
  new Map(tools.map((tool) => [tool.id, tool]));

/** The cases that can confirm or clear one of the findings: a few for each tool, paraphrases last. */
export function casesToCheck(findings: Finding[], tools: ToolSpec[], cases: Case[]): Case[] {
  const known = byId(tools);
  const predictions = findings.flatMap((finding) => predictionOf(finding, known) ?? []);
  return [...groupBy(cases.filter(isOneStep), expectedOf).values()]
    .filter(([test]) => test && predictions.some(({ isAtRisk }) => isAtRisk(test)))
    .flatMap((own) => {
      const distinct = uniqueBy(own, ({ id, group }) => group ?? id);
      return [...new Set([...distinct, ...own])].slice(0, MOST_CASES_PER_TOOL);
    });
}

/** Judges findings by these trials. It gives nothing for a finding that no case could ever test. */
export function createJudge(
  tools: ToolSpec[],
  cases: Case[],
  trials: Trial[],
): (finding: Finding) => FindingCheck | undefined {
  const known = byId(tools);
  const tests = new Map(cases.map((test) => [test.id, test]));
  const graded = trials.flatMap((trial) => {
    const test = tests.get(trial.caseId);
    return test && !trial.grade.outage ? [{ trial, test }] : [];
  });
  return (finding) => {
    const prediction = predictionOf(finding, known);
    if (!prediction) return undefined;
    const { isAtRisk, shows, couldShow = () => true } = prediction;
    const atRisk = graded.filter(({ test }) => isAtRisk(test));
    const hits = atRisk.filter(({ trial, test }) => shows(trial, test));
    if (hits[0]) {
      const { trial, test } = hits[0];
      const example = `"${test.prompt.slice(0, 120)}" ${trial.grade.reason ?? ""}`.trim();
      const words = `It happened in ${hits.length} of ${plural(atRisk.length, "case")}, such as: ${example}`;
      return { verdict: "confirmed", words, runId: trial.runId };
    }
    const clean = atRisk.filter(({ trial, test }) => couldShow(trial, test));
    const asked = new Set(clean.map(({ test }) => expectedOf(test)));
    const unasked = finding.tools.find((id) => {
      const tool = known.get(id);
      return (
        tool && finding.harm !== "overused" && !originalIdsOf(tool).some((own) => asked.has(own))
      );
    });
    if (clean.length === 0) return { verdict: "untested", words: "No case tested it." };
    const none = `It happened in none of ${plural(clean.length, "case")}`;
    if (unasked)
      return { verdict: "untested", words: `${none}, but none tested ${code(unasked)}.` };
    return clean.length < FEWEST_CASES_TO_CLEAR
      ? {
          verdict: "untested",
          words: `${none}, and it takes ${FEWEST_CASES_TO_CLEAR} to clear it.`,
        }
      : { verdict: "cleared", words: `${none}.` };
  };
}

/** Errors, then what the model confirmed, then the rest in their order, and last what it cleared. */
export function byEvidence<Some extends CheckedFinding>(findings: Some[]): Some[] {
  const placeOf = ({ severity, check }: Some): number =>
    severity === "error"
      ? 0
      : { confirmed: 1, untested: 2, cleared: 3 }[check?.verdict ?? "untested"];
  return findings.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** An error, a warning that the model has not cleared, or a note that it confirmed. */
export function matters({ severity, check }: CheckedFinding): boolean {
  return check?.verdict === "confirmed" || (severity !== "note" && check?.verdict !== "cleared");
}
