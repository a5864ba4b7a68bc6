import { afterAll } from "vitest";
import { createSandbox } from "@/lib/sandbox/sandbox";
import type { Target } from "@/lib/schema/targets/target";
import { compileSources } from "@/lib/sources/compile";
import { findingsOf } from "./lint-rule";

/** Gives a function that loads a file as a user's source, and gives one rule's findings as "severity: message". */
export function sourceLinter(rule: string) {
  const sandbox = createSandbox();
  afterAll(() => sandbox.close());
  return async (path: string, text: string, target?: Target): Promise<string[]> => {
    const source = { kind: "files" as const, id: "main", files: [{ path, text }] };
    const { tools, problems } = await compileSources([source], sandbox);
    if (problems.length > 0) throw new Error(problems[0]?.message);
    const findings = await findingsOf(rule, { tools, target });
    return findings.map(({ severity, message }) => `${severity}: ${message}`);
  };
}
