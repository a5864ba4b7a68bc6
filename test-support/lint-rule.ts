import { expect, it } from "vitest";
import type { Finding } from "@/lib/domain/finding";
import type { JsonObject } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { type LintInput, lint } from "@/lib/lint/lint";

/** A tool may be written as `"name"` or `"name: description"`. */
type Draft = string | (Partial<ToolSpec> & { name: string });
type Input = Draft[] | (Partial<Omit<LintInput, "tools">> & { tools: Draft[] });

export function spec(draft: Draft): ToolSpec {
  if (typeof draft === "string") {
    const [name = "", ...description] = draft.split(": ");
    return spec({ name, description: description.join(": ") });
  }
  return {
    id: draft.name,
    description: "",
    inputSchema: { type: "object", properties: {} },
    place: { sourceId: "main" },
    implementation: "none",
    ...draft,
  };
}

export function taking(properties: JsonObject, rest: JsonObject = {}, name = "tide"): ToolSpec {
  return spec({ name, inputSchema: { type: "object", properties, ...rest } });
}

export async function findingsOf(rule: string, input: Input): Promise<Finding[]> {
  const { tools, ...rest } = Array.isArray(input) ? { tools: input } : input;
  const findings = await lint({ sources: [], off: [], ...rest, tools: tools.map(spec) });
  return findings.filter((finding) => finding.rule === rule);
}

/** Each invalid row gives exactly one finding, whose "severity: message" holds the row's text. */
export function testRule(
  rule: string,
  { valid, invalid }: { valid: Input[]; invalid: [Input, string | RegExp][] },
): void {
  const title = (input: Input): string => JSON.stringify(input, withoutDefaults).slice(0, 240);
  for (const input of valid) {
    it(`is silent on ${title(input)}`, async () => {
      expect(await findingsOf(rule, input)).toEqual([]);
    });
  }
  for (const [input, expected] of invalid) {
    it(`reports ${title(input)}`, async () => {
      const findings = await findingsOf(rule, input);
      expect(findings).toHaveLength(1);
      expect(`${findings[0]?.severity}: ${findings[0]?.message}`).toMatch(expected);
    });
  }
}

function withoutDefaults(key: string, value: unknown): unknown {
  return ["id", "place", "implementation", "kind", "path"].includes(key) || value === ""
    ? undefined
    : value;
}

/** The tools, as if they had been compiled from this code. */
export function withCode(tools: Draft[], text: string): Input {
  return { tools, sources: [{ kind: "files", id: "main", files: [{ path: "tools.ts", text }] }] };
}
