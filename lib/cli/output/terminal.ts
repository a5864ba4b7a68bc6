import { styleText } from "node:util";
import { describeProblem } from "@/lib/domain/problems";
import type { Problem } from "@/lib/domain/source";

// Controls can move the cursor or retitle the window, and direction marks can reorder a line.
const UNSAFE = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a model, a tool or a file, made safe to print. Line breaks and tabs stay. */
export function plain(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNSAFE, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** As `plain`, on one line of at most this many characters. */
export function oneLine(text: string, most = Number.POSITIVE_INFINITY): string {
  return plain(text.length > most ? `${text.slice(0, most - 1)}…` : text).replace(/\s+/g, " ");
}

/** Styles text only where standard output is a terminal that wants colour. */
export function paint(style: Parameters<typeof styleText>[0], text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}

/** Each block of lines after a blank one. Those with no lines are left out. */
export function joinBlocks(blocks: string[][]): string {
  return blocks.flatMap((lines) => (lines.length > 0 ? ["", ...lines] : [])).join("\n");
}

export function printProblems(problems: Problem[]): void {
  for (const problem of problems)
    console.error(plain(`${problem.severity}: ${describeProblem(problem)}`));
}
