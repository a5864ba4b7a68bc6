import type { Problem } from "./source";

/** Such as `tools.ts:12:3: get_order: ...`, which editors and terminals make a link of. */
export function describeProblem({ place, tool, message }: Problem): string {
  const where = [place.file, place.line, place.column].filter(Boolean).join(":");
  return [where, tool, message].filter(Boolean).join(": ");
}
