import type { Finding, Harm, Severity } from "@/lib/domain/finding";
import type { ToolSpec } from "@/lib/domain/tool";

const SEVERITIES: Severity[] = ["error", "warning", "note"];

/** A false statement always misleads, and a wrong tool is worse than arguments that a retry can mend. */
const WEIGHTS: Record<Harm, number> = {
  misled: 10,
  "mix-up": 8,
  overused: 6,
  overlooked: 5,
  "bad-arguments": 3,
  waste: 1,
};
const OTHER_WEIGHT = 4;
const WRITE_FACTOR = 1.5;

/** By severity, then by likely harm: its kind, how many tools it touches, and whether one writes. */
export function rankFindings(findings: Finding[], tools: ToolSpec[]): Finding[] {
  const writes = new Set(
    tools.filter(({ settings }) => settings?.effect === "write").map(({ id }) => id),
  );
  return findings
    .map((finding) => {
      const reach = 1 + Math.log10(finding.tools.length || 1);
      const factor = finding.tools.some((id) => writes.has(id)) ? WRITE_FACTOR : 1;
      const weight = (finding.harm ? WEIGHTS[finding.harm] : OTHER_WEIGHT) * reach * factor;
      return { finding, level: SEVERITIES.indexOf(finding.severity), weight };
    })
    .sort((a, b) => a.level - b.level || b.weight - a.weight)
    .map(({ finding }) => finding);
}
