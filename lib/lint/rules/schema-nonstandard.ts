import type { Severity } from "@/lib/domain/finding";
import type { Json } from "@/lib/domain/json";
import type { Target } from "@/lib/schema/targets/target";
import { parameterAt } from "@/lib/schema/walk";
import { type Mend, mendsOf } from "@/lib/sources/documents/standard-schema";
import { stringifyJson } from "@/lib/utils/json";
import { code } from "@/lib/utils/phrases";
import { eachTool, type LintRule, type Symptom } from "../rule";

/** What the keyword should be. Keywords that get the same advice have one cause. */
function adviceFor({ keyword, value }: Mend): string {
  if (value === null) return "Leave out a keyword that has no value";
  if (keyword === "nullable") return 'Add "null" to its `type`';
  if (keyword === "type") return "Use JSON Schema's own names, in lower case";
  if (keyword.includes("_")) return "Keywords are in camel case";
  if (keyword.startsWith("exclusive")) return "Since draft 6, it holds the bound itself";
  if (keyword !== "required") return "It takes a number";
  return Array.isArray(value) ? "Name each field once" : "List the name in its parent's `required`";
}

/** Gemini's `parameters` field has a schema language of its own, with types in capitals. */
function isRightForGemini({ keyword }: Mend, rootType: Json | undefined, target?: Target): boolean {
  if (keyword === "nullable" && target?.startsWith("gemini")) return true;
  return rootType === "OBJECT" && (target ?? "gemini").startsWith("gemini");
}

function severityOf({ keyword }: Mend, target?: Target): Severity {
  const isIgnored = keyword === "nullable" || keyword.includes("_");
  return isIgnored || target === "ollama" || target === "llamacpp" ? "warning" : "error";
}

export const schemaNonstandard: LintRule = {
  id: "schema-nonstandard",
  why: "Whetstone reads it as it was meant. Hosted providers check a schema against draft 2020-12: they ignore a keyword that it lacks, and refuse the whole request for a value that it forbids.",
  howToFix: "Write it in today's JSON Schema. `whetstone convert --target mcp` prints that.",
  check: eachTool(({ writtenSchema = {} }, { provider }) =>
    mendsOf(writtenSchema)
      .filter((mend) => !isRightForGemini(mend, writtenSchema.type, provider?.target))
      .map((mend): Symptom => {
        const subject = parameterAt(mend.steps);
        const written = code(`${mend.keyword}: ${stringifyJson(mend.value)}`);
        const advice = adviceFor(mend);
        return {
          severity: severityOf(mend, provider?.target),
          subject,
          shown: `${written} on ${subject ? code(subject) : "the root"}`,
          habit: advice,
          predicate: [`is not JSON Schema. ${advice}`, `are not JSON Schema. ${advice}`],
        };
      }),
  ),
};
