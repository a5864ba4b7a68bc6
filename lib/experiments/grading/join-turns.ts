import { sum } from "simple-statistics";
import type { Grade } from "@/lib/domain/experiment-results";
import { withoutFailure, withUncheckedNoted } from "@/lib/domain/passing";

const NOT_ASKED = "Later turns were not asked, since no tool ran and the model could not answer.";

/** After a stand-in, the conversation rests on a made-up result, so only the first try still counts. */
function afterStandIn(grade: Grade): Grade {
  return grade.firstTry ? withoutFailure(grade) : grade;
}

/** The grade of a case with `asked` turns, from the grades of those that ran. */
export function joinTurns(given: Grade[], asked: number): Grade {
  const last = given.at(-1);
  if (!last) throw new RangeError("No turn ran.");
  if (asked === 1) return last;
  const grades = given.map((grade, at) =>
    given.slice(0, at).some(({ standIns }) => standIns) ? afterStandIn(grade) : grade,
  );
  const total = (of: (grade: Grade) => number | undefined): number | undefined => {
    const known = grades.flatMap((grade) => of(grade) ?? []);
    return known.length > 0 ? sum(known) : undefined;
  };
  const wrongAt = last.outage ? grades.length - 1 : grades.findIndex(({ failure }) => failure);
  const wrong = grades[wrongAt];
  const standIns = [...new Set(grades.flatMap((grade) => grade.standIns ?? []))];
  const joined: Grade = {
    firstTry: grades.every(({ firstTry }) => firstTry),
    recovered: grades.every(({ recovered }) => recovered),
    failure: wrong?.failure,
    outage: last.outage,
    reason: wrong && `Turn ${wrongAt + 1}: ${wrong.reason}`,
    standIns: standIns.length > 0 ? standIns : undefined,
    unchecked: grades.find(({ unchecked }) => unchecked)?.unchecked,
    judged: grades.findLast(({ judged }) => judged)?.judged,
    turns: grades.length > 1 ? grades.length : undefined,
    confusions: last.outage ? [] : grades.flatMap(({ confusions }) => confusions),
    steps: total(({ steps }) => steps) ?? 0,
    durationMs: total(({ durationMs }) => durationMs) ?? 0,
    mocked: total(({ mocked }) => mocked),
    cached: total(({ cached }) => cached),
    inputTokens: total(({ inputTokens }) => inputTokens),
    outputTokens: total(({ outputTokens }) => outputTokens),
    costUsd: total(({ costUsd }) => costUsd),
    tokensSaved: grades[0]?.tokensSaved,
  };
  if (grades.length === asked) return joined;
  return wrong ? { ...joined, recovered: false } : withUncheckedNoted(joined, NOT_ASKED);
}
