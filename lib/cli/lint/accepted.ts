// The committed file of findings that a team has decided to live with.
import { existsSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import { z } from "zod";
import type { Finding } from "@/lib/domain/finding";
import { checkInput } from "@/lib/server/check-input";
import { uniqueBy } from "@/lib/utils/collections";
import { stringifyJson } from "@/lib/utils/json";
import { readJson } from "../input/read-edits";
import { writeText } from "../output/write-text";

export const ACCEPTED_FILE = "whetstone-accepted.json";

/** It holds no line and no message, so that it outlasts edits to the file and new wording of ours. */
const Entry = z.strictObject({
  rule: z.string(),
  tools: z.array(z.string()),
  subjects: z.array(z.string()).optional(),
  reason: z.string().optional(),
});
export type AcceptedEntry = z.infer<typeof Entry>;

/** By the path of TOOLS from the file, so that one file serves a repository's several commands. */
const AcceptedFile = z.record(z.string(), z.array(Entry));

const keyOf = (file: string, tools: string): string =>
  relative(dirname(file), tools).replaceAll(sep, "/") || ".";

async function readFile(file: string): Promise<z.infer<typeof AcceptedFile>> {
  return checkInput(AcceptedFile, await readJson(file), `The accepted findings in ${file}`);
}

/** Nothing if there is no such file, or it says nothing of these tools. */
export async function readAccepted(
  file: string,
  tools: string,
): Promise<AcceptedEntry[] | undefined> {
  if (!existsSync(file)) return undefined;
  return new Map(Object.entries(await readFile(file))).get(keyOf(file, tools));
}

function covers(entry: AcceptedEntry, { rule, tools }: Finding): boolean {
  return entry.rule === rule && tools.every((tool) => entry.tools.includes(tool));
}

/** A finding that has shrunk stays accepted. One that has spread to another tool or parameter is new. */
export function isAccepted(finding: Finding, entries: AcceptedEntry[]): boolean {
  const covering = entries.filter((entry) => covers(entry, finding));
  const subjects = new Set(covering.flatMap((entry) => entry.subjects ?? []));
  return covering.length > 0 && (finding.subjects ?? []).every((one) => subjects.has(one));
}

/** Replaces what the file says of these tools. The reasons that people wrote stay with their findings. */
export async function writeAccepted(
  file: string,
  tools: string,
  findings: Finding[],
): Promise<AcceptedEntry[]> {
  const all = existsSync(file) ? await readFile(file) : {};
  const earlier = (await readAccepted(file, tools)) ?? [];
  const entries = findings.map((finding) => ({
    rule: finding.rule,
    tools: finding.tools.toSorted(),
    subjects: finding.subjects?.toSorted(),
    reason: earlier.find((entry) => entry.reason && isAccepted(finding, [entry]))?.reason,
  }));
  const sorted = uniqueBy(entries, (entry) => stringifyJson(entry)).sort((a, b) =>
    stringifyJson(a).localeCompare(stringifyJson(b), "en"),
  );
  await writeText(file, `${stringifyJson({ ...all, [keyOf(file, tools)]: sorted }, 2)}\n`);
  return sorted;
}
