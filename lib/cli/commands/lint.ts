import { dirname, join, relative } from "node:path";
import type { Finding, Severity } from "@/lib/domain/finding";
import { describePlace, hasError } from "@/lib/domain/problems";
import type { Place, Problem } from "@/lib/domain/source";
import { lint, RULES } from "@/lib/lint/lint";
import type { Target } from "@/lib/schema/targets/target";
import { type ScoredPair, scoreEveryPair } from "@/lib/similarity/confusable";
import { uniqueBy } from "@/lib/utils/collections";
import { InputError } from "@/lib/utils/errors";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { loadTools } from "../input/load-tools";
import { oneLine, paint } from "../output/terminal";

type Flags = { json?: boolean; pairs?: boolean; target?: Target; off?: string[] };

const COLOURS = { error: "red", warning: "yellow", note: "dim" } as const;

const isRule = (word: string): boolean => RULES.some(({ id }) => id === word);

export async function lintCommand(given: string | undefined, flags: Flags): Promise<void> {
  const path = given ?? flags.off?.pop();
  if (path === undefined || (!given && isRule(path)))
    throw new InputError("Name the file to lint: whetstone lint TOOLS.");
  const off = (flags.off ?? []).map((rule) => ({ rule }));
  const unknown = off.find(({ rule }) => !isRule(rule));
  if (unknown) {
    throw new InputError(
      `There is no rule "${unknown.rule}". The rules are: ${RULES.map(({ id }) => id).join(", ")}.`,
    );
  }
  const { tools, problems, sources } = await loadTools(path);
  const names = new Map(tools.map(({ id, name }) => [id, name]));
  const nameOf = (id: string): string => names.get(id) ?? id;
  // A source's paths are relative to its root, but a link in the terminal must be relative to the
  // working directory.
  const root = join(dirname(path), relative(dirname(sources[0]?.files[0]?.path ?? "."), "."));
  const fromHere = (place: Place): Place => ({
    ...place,
    file: place.file && join(root, place.file),
  });
  const findings = [
    ...problems.map(findingOf),
    ...(await lint({ tools, sources, target: flags.target, off })),
  ].map((finding) => ({
    ...finding,
    tools: finding.tools.map(nameOf),
    places: finding.places.map(fromHere),
  }));
  const pairs = flags.pairs ? scoreEveryPair(tools) : [];

  console.log(
    flags.json ? stringifyJson({ findings, pairs }) : report(findings, pairs, tools.length),
  );
  if (hasError(findings)) process.exitCode = 1;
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
