import type { AgentFormat } from "@/lib/domain/export";
import type { ToolOptions, ToolSpec } from "@/lib/domain/tool";
import type { SchemaChange } from "@/lib/schema/targets/conversion-state";
import { convertTools } from "@/lib/schema/targets/convert";
import { isFieldChange, OPTION_WORDS, OPTIONS, takesOption } from "@/lib/schema/targets/options";
import type { Target } from "@/lib/schema/targets/target";
import { code, named } from "@/lib/utils/phrases";

/** An exported agent does not rewrite a schema for strict mode, and so cannot map its calls back. */
function isStrictAsWritten(tool: ToolSpec, target: Target): boolean {
  if (target === "gemini") return true;
  const [wire] = convertTools([tool], target).tools;
  const isHarmless = (change: SchemaChange): boolean =>
    isFieldChange(change) || ["name", "additionalProperties"].includes(change.keyword);
  return Boolean(wire?.strict && wire.changes.every(isHarmless));
}

/** Notes on the fields that no export has. */
export function otherFieldNotes(tools: ToolSpec[]): string[] {
  const keys = new Set(tools.flatMap(({ otherFields = {} }) => Object.keys(otherFields)));
  return [...keys].map((key) => {
    const owners = tools.filter(({ otherFields = {} }) => key in otherFields);
    return `${code(key)} of ${named(owners)} is left out.`;
  });
}

/** The tools with only the options that an exported agent sends, and a note on each that it does not. */
export function withAgentOptions(
  tools: ToolSpec[],
  format: AgentFormat,
  target: Target,
): { tools: ToolSpec[]; notes: string[] } {
  const isLost = (tool: ToolSpec, option: keyof ToolOptions): boolean => {
    if (!tool[option]) return false;
    if (!takesOption(target, option)) return true;
    return option === "strict" ? !isStrictAsWritten(tool, target) : format !== "ai-sdk";
  };
  const notes = OPTIONS.flatMap((option) => {
    const losers = tools.filter((tool) => isLost(tool, option));
    return losers.length > 0
      ? `The agent sends ${named(losers)} without ${OPTION_WORDS[option]}.`
      : [];
  });
  const kept = tools.map((tool) => {
    const lost = OPTIONS.filter((option) => isLost(tool, option));
    return { ...tool, ...Object.fromEntries(lost.map((option) => [option, undefined])) };
  });
  return { tools: kept, notes: [...notes, ...otherFieldNotes(tools)] };
}
