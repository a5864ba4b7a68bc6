import { join, relative } from "node:path";
import type { Finding, Severity } from "@/lib/domain/finding";
import { describePlace, hasError } from "@/lib/domain/problems";
import type { Place, Problem } from "@/lib/domain/source";
import { lint, RULES } from "@/lib/lint/lint";
import type { Target } from "@/lib/schema/targets/target";
import { type ScoredPair, scoreEveryPair } from "@/lib/similarity/confusable";
import { uniqueBy } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";
import { mapInTurns } from "@/lib/utils/event-loop";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { summaryOf } from "../input/choose-group";
import { type LoadedGroup, loadGroups } from "../input/load-tools";
import { isFolder } from "../input/read-tools";
import { oneLine, paint } from "../output/terminal";

type Flags = { json?: boolean; pairs?: boolean; target?: Target; off?: string[]; group?: string };

const COLOURS = { error: "red", warning: "yellow", note: "dim" } as const;

const isRule = (word: string): boolean => RULES.some(({ id }) => id === word);

export async function lintCommand(given: string | undefined, flags: Flags): Promise<void> {
  const path = given ?? flags.off?.pop();
  if (path === undefined || (!given && isRule(path)))
    throw new InputError("Name the file or folder to lint: whetstone lint TOOLS.");
  const off = (flags.off ?? []).map((rule) => ({ rule }));
  const unknown = off.find(({ rule }) => !isRule(rule));
  if (unknown) {
    throw new InputError(
      `There is no rule "${unknown.rule}". The rules are: ${RULES.map(({ id }) => id).join(", ")}.`,
    );
  }
  const groups = await loadGroups(path, undefined, flags);
  const linted = await mapInTurns(groups, (group) => lintGroup(group, path, { ...flags, off }));
  // Groups may share a tool, whose findings are given only for the first.
  const seen = new Set<string>();
  for (const part of linted) {
    const keyOf = ({ rule, message, places }: Finding): string =>
      stringifyJson([rule, message, places]);
    part.findings = part.findings.filter((finding) => !seen.has(keyOf(finding)));
    for (const finding of part.findings) seen.add(keyOf(finding));
  }
  const findings = linted.flatMap((part) => part.findings);
  const pairs = linted.flatMap((part) => part.pairs);
  const summaries = isFolder(path) ? groups.map(summaryOf) : undefined;
  const reports = linted.map((part, at) => {
    const summary = summaries?.[at];
    const heading = summary
      ? `${paint("bold", oneLine(summary.name ?? ""))}  ${paint("dim", oneLine(summary.file))}\n`
      : "";
    return heading + report(part.findings, part.pairs, groups[at]?.tools.length ?? 0);
  });
  console.log(
    flags.json ? stringifyJson({ findings, pairs, groups: summaries }) : reports.join("\n\n"),
  );
  if (hasError(findings)) process.exitCode = 1;
}

async function lintGroup(
  { tools, problems, sources, disk }: LoadedGroup,
  path: string,
  { off, ...flags }: Omit<Flags, "off"> & { off: { rule: string }[] },
): Promise<{ findings: Finding[]; pairs: ScoredPair[] }> {
  const names = new Map(tools.map(({ id, name }) => [id, name]));
  const nameOf = (id: string): string => names.get(id) ?? id;
  // A link in the terminal starts as the path that the user gave does.
  const root = join(path, relative(path, disk.root));
  const fromHere = (place: Place): Place => ({
    ...place,
    file: place.file && join(root, place.file),
  });
  const findings = [
    ...problems.map(findingOf),
    ...(await lint({ tools, sources, target: flags.target, off })),
  ].map((finding) => ({
    ...finding,
    group: disk.source.group?.name,
    tools: finding.tools.map(nameOf),
    places: finding.places.map(fromHere),
  }));
  return { findings, pairs: flags.pairs ? scoreEveryPair(tools) : [] };
}

function findingOf({ severity, message, tool, place }: Problem): Finding {
  return {
    rule: "load",
    severity,
    tools: tool === undefined ? [] : [tool],
    message: tool === undefined ? message : `\`${tool}\`: ${message}`,
    places: [place],
    why: "A tool that does not load is neither checked nor offered to the model.",
    howToFix: "Correct the source at that line.",
  };
}

/** The worst come last, where a terminal leaves them in view, and each rule explains itself once. */
function report(findings: Finding[], pairs: ScoredPair[], toolCount: number): string {
  const lines = pairs.map(({ a, b, score }) => `${score.toFixed(2)}  ${oneLine(a)}  ${oneLine(b)}`);
  if (lines.length > 0) lines.push("");
  const counts: string[] = [];
  for (const severity of ["note", "warning", "error"] satisfies Severity[]) {
    const some = findings.filter((finding) => finding.severity === severity);
    counts.unshift(plural(some.length, severity));
    for (const { rule, why, howToFix } of uniqueBy(some, ({ rule }) => rule)) {
      lines.push(`${paint(COLOURS[severity], severity)} ${paint("bold", rule)}`);
      for (const { places, message } of some.filter((finding) => finding.rule === rule)) {
        lines.push(`  ${paint("cyan", where(places[0]))}${oneLine(message)}`);
      }
      lines.push(paint("dim", `  Why: ${why}`), paint("dim", `  Fix: ${howToFix}`), "");
    }
  }
  const outcome = findings.length > 0 ? counts.join(", ") : "no findings";
  return [...lines, `${plural(toolCount, "tool")}: ${outcome}`].join("\n");
}

function where(place: Place | undefined): string {
  const text = place && describePlace(place);
  return text ? `${oneLine(text)}  ` : "";
}
