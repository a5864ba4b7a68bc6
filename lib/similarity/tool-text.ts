import type { Json } from "@/lib/domain/json";
import type { ToolSpec } from "@/lib/domain/tool";
import { asText, isObject } from "@/lib/utils/json";

/** The text of a tool's definition, split into the fields that ranking weighs. */
type ToolText = {
  name: string;
  /** The description, without the parts that say what the tool is not for. */
  purpose: string;
  /** What the description says that the tool is not for. */
  ruledOut: string;
  /** Parameters' names and descriptions. */
  parameters: string;
  /** The values of enums. */
  choices: string;
};

const CLAUSE_END = /(?<=[.!?;])\s+|\n/;
const NEGATION =
  /\b(?:(?:do|does|should|must|can|will) ?not|(?:do|does|should|ca|wo)n['’]?t|never|not (?:for|to|meant|intended|suitable)|except|excluding|rather than|instead of)\b|(?:^|[,(]\s?|\bbut )not\b/i;
/** "For refunds, use refund_order" and "Use the other one instead" are about another tool. */
const REDIRECTION =
  /\b(?:use|call|see|try|prefer) (?:the )?[`'"]?([a-z]+(?:[_.][a-z]+|[A-Z][a-z]+)+)/;
/** A negation in a condition, as in "If it does not arrive", excludes nothing. */
const CONDITION = /\b(?:if|when|unless|that|which|who)\b[^,]{0,200}$/i;
const INSTEAD = /\binstead\b(?! of)/i;

export function toolText(tool: ToolSpec): ToolText {
  const purpose: string[] = [];
  const ruledOut: string[] = [];
  for (const clause of tool.description.split(CLAUSE_END)) {
    const from = exclusionStart(clause, tool.name);
    purpose.push(clause.slice(0, from));
    ruledOut.push(clause.slice(from));
  }
  const parameters: string[] = [];
  const choices: string[] = [];
  collectSchemaText(tool.inputSchema, parameters, choices);
  return {
    name: tool.name,
    purpose: purpose.join(" "),
    ruledOut: ruledOut.join(" "),
    parameters: parameters.join(" "),
    choices: choices.join(" "),
  };
}

function exclusionStart(clause: string, ownName: string): number {
  const negation = clause.search(NEGATION);
  if (negation >= 0 && !CONDITION.test(clause.slice(0, negation))) return negation;
  const named = REDIRECTION.exec(clause.replace(/^./, (first) => first.toLowerCase()))?.[1];
  return INSTEAD.test(clause) || (named && named !== ownName) ? 0 : clause.length;
}

function collectSchemaText(node: Json, parameters: string[], choices: string[]): void {
  if (typeof node !== "object" || node === null) return;
  for (const [key, value] of Object.entries(node)) {
    if (key === "description" && typeof value === "string") parameters.push(value);
    else if (key === "const" && typeof value === "string") choices.push(value);
    else if (key === "enum" && Array.isArray(value)) choices.push(value.map(asText).join(" "));
    else {
      if (key === "properties" && isObject(value)) parameters.push(Object.keys(value).join(" "));
      collectSchemaText(value, parameters, choices);
    }
  }
}
