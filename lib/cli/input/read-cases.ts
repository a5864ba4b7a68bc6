import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type CasesRead, describeIgnored } from "@/lib/domain/case";
import type { ToolSpec } from "@/lib/domain/tool";
import { readCases } from "@/lib/experiments/cases/read-cases";
import type { CaseFlags } from "../flags/case-flags";
import { plain } from "../output/terminal";
import { readText } from "./read-text";

/** The cases that `--cases` names, checked against the tools. Without them, it prints no warning. */
export async function readCasesFile(
  { cases, answers }: Pick<CaseFlags, "cases" | "answers">,
  tools?: ToolSpec[],
): Promise<CasesRead> {
  const whereBfclKeepsThem = join(dirname(cases), "possible_answer", basename(cases));
  const paths = [cases, ...(answers ? [answers] : [whereBfclKeepsThem].filter(existsSync))];
  const files = await Promise.all(
    paths.map(async (path) => ({ path, text: await readText(path) })),
  );
  const read = readCases(files, { toolIds: tools && new Set(tools.map(({ id }) => id)) });
  if (tools && read.ignoredFields.length > 0)
    console.error(plain(`warning: ${describeIgnored(read.ignoredFields)}`));
  return read;
}
