import type {
  GateReport,
  ReportedCase,
  ReportedCombination,
  ReportedTrial,
} from "@/lib/domain/gate-report";
import type { Run } from "@/lib/domain/run";
import { turnsAmong } from "@/lib/trace/turns-among";
import { plural } from "@/lib/utils/phrases";
import { conversationLines, numberedByTurn } from "../output/call-lines";
import { oneLine } from "../output/terminal";
import { codeBlock, codeSpan, sentence } from "./markdown-text";

/** In characters. Together they stay under the 65,536 that GitHub takes in a comment. */
const ROOM = { changes: 12_000, regressed: 38_000, failing: 6_000 };
const LONGEST_LINE = 400;
const LONGEST_DIFF = 3_000;

type Runs = Map<string, Run>;

/** As many of the items as there is room for. The rest are counted. */
function fitted<Item>(items: Item[], room: number, write: (item: Item) => string): string[] {
  const blocks: string[] = [];
  let left = room;
  for (const item of items) {
    const block = write(item);
    left -= block.length;
    if (left < 0)
      return [...blocks, `… and ${items.length - blocks.length} more, in the HTML file.`];
    blocks.push(block);
  }
  return blocks;
}

/** The trials that show a case's change: the baseline's first pass, and the first failure now. */
export function tellingTrials({ trials }: ReportedCase): (ReportedTrial | undefined)[] {
  return [
    trials.find(({ side, outcome }) => side === "before" && outcome !== "failed"),
    trials.find(({ side, outcome }) => side === "after" && outcome === "failed"),
  ];
}

function tally({ trials }: ReportedCase): string[] {
  const [before, after] = ["before", "after"].map((side) => {
    const own = trials.filter((trial) => trial.side === side);
    return `${own.filter(({ outcome }) => outcome === "failed").length} of ${own.length}`;
  });
  if (trials.length <= 2 || before === "0 of 0") return [];
  return [`failed ${after} now, and ${before} before`];
}

function caseBlock(test: ReportedCase, runs: Runs): string {
  const [before = [], after = []] = tellingTrials(test).map((trial) =>
    turnsAmong(runs, trial?.runId),
  );
  const rows = {
    Question: numberedByTurn([test.prompt, ...(test.followUps ?? [])].map((prompt) => [prompt])),
    Expected: test.expected,
    Before: conversationLines(before),
    Now: conversationLines(after),
    Problem: test.reason ? [test.reason] : [],
    Tries: tally(test),
  };
  const lines = Object.entries(rows).flatMap(([name, texts]) =>
    texts.map((text, index) => (index === 0 ? name : "").padEnd(10) + oneLine(text, LONGEST_LINE)),
  );
  return codeBlock(lines.join("\n"));
}

const withStatus = ({ cases }: ReportedCombination, status: string): ReportedCase[] =>
  cases.filter((test) => test.status === status);

function table({ combinations, baseline }: GateReport): string {
  const rows = combinations.map((each) => [
    `${each.errors.length > 0 ? "❌" : "✅"} ${codeSpan(each.label.replaceAll("|", "¦"))}`,
    `${each.passed} of ${each.cases.length - withStatus(each, "not-run").length}`,
    each.passedBefore ?? "",
    withStatus(each, "regressed").length,
    withStatus(each, "fixed").length,
  ]);
  const heading = ["Tested", "Cases that pass", "Before", "Regressed", "Fixed"];
  return [heading, heading.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.slice(0, baseline ? undefined : 2).join(" | ")} |`)
    .join("\n");
}

function changesSection({ baseline }: GateReport): string[] {
  if (!baseline) return [];
  const blocks = fitted(baseline.changes, ROOM.changes, ({ subject, what, diff }) => {
    const cut = diff && diff.length > LONGEST_DIFF ? `${diff.slice(0, LONGEST_DIFF)}…` : diff;
    return `${codeSpan(subject)}: ${what}${cut ? `\n\n${codeBlock(cut, "diff")}` : "."}`;
  });
  return [
    `### What changed since ${codeSpan(baseline.name)}`,
    ...(blocks.length > 0 ? blocks : ["Nothing in the tools or the system prompt."]),
  ];
}

/** For a pull request. `runs` holds the `tellingTrials` of the cases that regressed or failed. */
export function markdownOf(report: GateReport, runs: Runs, htmlFile?: string): string {
  const { combinations } = report;
  const many = combinations.length > 1;
  const of = ({ label }: ReportedCombination): string => (many ? ` with ${codeSpan(label)}` : "");
  function bullets(kind: "errors" | "notes"): string {
    const lines = combinations.flatMap((each) =>
      each[kind].map((text) => {
        const isOfAll = combinations.every((other) => other[kind].includes(text));
        return `- ${isOfAll ? "" : `${codeSpan(each.label)}: `}${sentence(oneLine(text, LONGEST_LINE))}`;
      }),
    );
    return [...new Set(lines)].join("\n");
  }
  const blocksOf = (cases: ReportedCase[], room: number): string[] =>
    fitted(cases, room / combinations.length, (test) => caseBlock(test, runs));

  const regressed = combinations.flatMap((each) => {
    const cases = withStatus(each, "regressed");
    if (cases.length === 0) return [];
    const heading = `### ${plural(cases.length, "case")} passed before, and failed now${of(each)}`;
    return [heading, ...blocksOf(cases, ROOM.regressed)];
  });
  const failing = combinations.flatMap((each) => {
    const cases = withStatus(each, "failed");
    if (cases.length === 0) return [];
    const summary = `${plural(cases.length, "case")} failed${report.baseline ? " before too" : ""}`;
    const label = many ? [`With ${codeSpan(each.label)}:`] : [];
    const blocks = blocksOf(cases, ROOM.failing);
    return [`<details><summary>${summary}</summary>`, ...label, ...blocks, "</details>"];
  });
  const blocks = [
    `## ${report.hasPassed ? "✅" : "❌"} ${report.verdict}`,
    bullets("errors"),
    table(report),
    bullets("notes"),
    ...changesSection(report),
    ...regressed,
    ...failing,
    "### Cost",
    sentence(report.cost),
    htmlFile && `Every run is in ${codeSpan(htmlFile)}, which opens offline.`,
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}
