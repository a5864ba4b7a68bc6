import type { Place, Problem } from "./source";

/** Such as `tools.ts:12:3`, which editors and terminals make a link of. */
export function describePlace({ file, line, column }: Place): string {
  return [file, line, column].filter(Boolean).join(":");
}

export function describeProblem({ place, tool, message }: Problem): string {
  return [describePlace(place), tool, message].filter(Boolean).join(": ");
}

export function hasError(problems: { severity: string }[]): boolean {
  return problems.some(({ severity }) => severity === "error");
}
