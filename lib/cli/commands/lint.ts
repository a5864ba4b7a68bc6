import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import type { Finding } from "@/lib/domain/finding";
import type { Place } from "@/lib/domain/source";
import { byEvidence, type FindingCheck } from "@/lib/lint/check-findings";
import { lint, RULES } from "@/lib/lint/lint";
import { loadFindings } from "@/lib/lint/load-findings";
import { rankFindings } from "@/lib/lint/rank-findings";
import { createSandbox } from "@/lib/sandbox/sandbox";
import type { Target } from "@/lib/schema/targets/target";
import { scoreEveryPair } from "@/lib/similarity/confusable";
import { InputError } from "@/lib/utils/errors";
import { mapInTurns } from "@/lib/utils/event-loop";
import { stringifyJson } from "@/lib/utils/json";
import { plural } from "@/lib/utils/phrases";
import { onlyGroup, summaryOf } from "../input/choose-group";
import { type LoadedGroup, loadGroups } from "../input/load-tools";
import { isFolder } from "../input/read-tools";
import { ACCEPTED_FILE, isAccepted, readAccepted, writeAccepted } from "../lint/accepted";
import type { CheckFlags } from "../lint/check-on-model";
import { lintReport } from "../lint/report";
import type { Reported } from "../lint/reported";
import { oneLine, paint } from "../output/terminal";
import { writeText } from "../output/write-text";

type Flags = Omit<CheckFlags, "cases"> & {
  json?: boolean;
  all?: boolean;
  pairs?: boolean;
  target?: Target;
  off?: string[];
  group?: string;
  cases?: string;
  accept?: boolean;
  accepted?: string;
  sarif?: string;
};

const isRule = (word: string): boolean => RULES.some(({ id }) => id === word);

function checkFlags({ off = [], cases, model, accept, accepted, group }: Flags): void {
  const unknown = off.find((rule) => !isRule(rule));
  if (unknown !== undefined) {
    const ids = RULES.map(({ id }) => id).join(", ");
    throw new InputError(`There is no rule "${unknown}". The rules are: ${ids}.`);
  }
  if (cases === undefined && model !== "builtin")
    throw new InputError("--model needs --cases. To lint for a provider, give --target.");
  if (accepted !== undefined && !accept && !existsSync(accepted))
    throw new InputError(`There is no file ${accepted}. Write it with --accept.`);
  if (accept && group !== undefined)
    throw new InputError("--accept takes the findings of every group. Leave out --group.");
}

export async function lintCommand(given: string | undefined, flags: Flags): Promise<void> {
  const path = given ?? flags.off?.pop();
  if (path === undefined || (!given && isRule(path)))
    throw new InputError("Name the file or folder to lint: whetstone lint TOOLS.");
  checkFlags(flags);
  const { cases, accepted: acceptedFile = ACCEPTED_FILE } = flags;
  let entries = await readAccepted(acceptedFile, path);
  const sandbox = createSandbox();
  const found = await loadGroups(path, sandbox, flags);
  // Cases belong to one agent.
  const groups = cases === undefined ? found : [onlyGroup(found, path)];

  const seen = new Set<string>();
  const off = (flags.off ?? []).map((rule) => ({ rule }));
  const linted = await mapInTurns(groups, async (group) => {
    const findings = await lint({ ...group, target: flags.target, off });
    if (cases === undefined) return reported(findings, group, path);
    const { checkOnModel } = await import("../lint/check-on-model");
    const judge = await checkOnModel(findings, group, { ...flags, cases, path, sandbox });
    return reported(findings, group, path, judge);
  });
  const parts = groups.map((group, at) => ({
    summary: summaryOf(group),
    // Groups may share a tool, whose findings are given only for the first.
    findings: (linted[at] ?? []).filter(
      ({ rule, message, places }) =>
        seen.size < seen.add(stringifyJson([rule, message, places])).size,
    ),
    pairs: flags.pairs ? scoreEveryPair(group.tools) : [],
    toolCount: group.tools.length,
    unloaded: unloadedCount(group),
  }));
  const findings = parts.flatMap((part) => part.findings);

  if (flags.accept) {
    const loud = findings.filter(({ severity }) => severity !== "note");
    entries = await writeAccepted(acceptedFile, path, loud);
    console.error(`Accepted ${plural(loud.length, "finding")} in ${acceptedFile}. Commit it.`);
  } else if (!entries && existsSync(acceptedFile)) {
    console.error(`note: ${acceptedFile} says nothing of ${oneLine(path)}, so only errors fail.`);
  }
  for (const finding of findings) if (isAccepted(finding, entries ?? [])) finding.accepted = true;

  const hasGroups = isFolder(path);
  const reports = parts.map(({ summary, ...part }) => {
    const heading = `${paint("bold", oneLine(summary.name ?? ""))}  ${paint("dim", oneLine(summary.file))}\n`;
    return (hasGroups ? heading : "") + lintReport(part, flags.all);
  });
  const pairs = parts.flatMap((part) => part.pairs);
  const summaries = hasGroups ? parts.map(({ summary }) => summary) : undefined;
  console.log(
    flags.json ? stringifyJson({ findings, pairs, groups: summaries }) : reports.join("\n\n"),
  );

  const isOpen = ({ accepted, check }: Reported): boolean =>
    !accepted && check?.verdict !== "cleared";
  if (flags.sarif !== undefined) {
    const open = parts.map(({ findings, summary }) => ({
      findings: findings.filter(isOpen),
      entry: hasGroups ? summary.file : path,
    }));
    await writeText(flags.sarif, (await import("../lint/sarif")).sarifOf(open));
  }
  const fails = ({ severity }: Reported): boolean =>
    severity === "error" || (severity === "warning" && entries !== undefined);
  const checkedNothing = parts.every(({ toolCount }) => toolCount === 0);
  if (checkedNothing || findings.filter(isOpen).some(fails)) process.exitCode = 1;
}

function unloadedCount({ tools, problems }: LoadedGroup): number {
  const loaded = new Set(tools.map(({ id }) => id));
  return new Set(problems.flatMap(({ tool }) => (tool && !loaded.has(tool) ? tool : []))).size;
}

function reported(
  findings: Finding[],
  { tools, problems, disk }: LoadedGroup,
  path: string,
  judge?: (finding: Finding) => FindingCheck | undefined,
): Reported[] {
  const names = new Map(tools.map(({ id, name }) => [id, name]));
  // A link in the terminal starts as the path that the user gave does.
  const root = join(path, relative(path, disk.root));
  const fromHere = (place: Place): Place => ({
    ...place,
    file: place.file && join(root, place.file),
  });
  return byEvidence(
    rankFindings([...loadFindings(problems), ...findings], tools).map((finding) => ({
      ...finding,
      check: judge?.(finding),
      group: disk.source.group?.name,
      tools: finding.tools.map((id) => names.get(id) ?? id),
      places: finding.places.map(fromHere),
    })),
  );
}
