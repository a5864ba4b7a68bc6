import type { ExperimentView } from "@/lib/domain/experiment-results";
import type { EvalOutcome } from "./eval-outcome";
import { oneLine } from "./terminal";

/** XML 1.0 has no way to write most control characters, so `oneLine` spells them out. */
function quoted(text: string): string {
  const escaped = oneLine(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/["&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `"${escaped}"`;
}

type Suite = { view: ExperimentView; outcome: EvalOutcome };

const ELEMENTS: Record<string, string> = {
  outage: "error",
  "not-run": "skipped",
  unmeasured: "skipped",
};

const MODEL_JUDGED = '<properties><property name="model-judged" value="true"/></properties>';

/** A test for each case. An outage is an error, and a case that met a stand-in mock is skipped. */
function suiteOf({ view: { name, results }, outcome: { unpassed, mocked } }: Suite): string[] {
  const byId = new Map(
    unpassed.map((each) => [each.id, { ...each, element: ELEMENTS[each.failure] ?? "failure" }]),
  );
  const count = (element: string): number =>
    [...byId.values()].filter((each) => each.element === element).length;
  const tests = results.cases.map(({ id, prompt, arms }) => {
    const opening = `    <testcase classname=${quoted(name)} name=${quoted(`${id}: ${prompt.slice(0, 200)}`)}`;
    const bad = byId.get(id);
    if (!bad)
      return arms.at(-1)?.isJudged ? `${opening}>${MODEL_JUDGED}</testcase>` : `${opening}/>`;
    const type = bad.element === "skipped" ? "" : ` type=${quoted(bad.failure)}`;
    const message = quoted(`${bad.regressed ? "Regressed. " : ""}${bad.reason}`);
    return `${opening}><${bad.element}${type} message=${message}/></testcase>`;
  });
  return [
    `  <testsuite name=${quoted(name)} tests="${tests.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}">`,
    `    <properties><property name="mocked" value="${mocked}"/></properties>`,
    ...tests,
    "  </testsuite>",
  ];
}

export function junitOf(suites: Suite[]): string {
  const opening = ['<?xml version="1.0" encoding="UTF-8"?>', "<testsuites>"];
  return [...opening, ...suites.flatMap(suiteOf), "</testsuites>\n"].join("\n");
}
