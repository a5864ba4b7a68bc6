import { schemaTargetOf } from "@/lib/schema/targets/convert";
import { pointsIntoProperties } from "@/lib/schema/targets/rewrite-schema";
import { nodesOf, parameterAt } from "@/lib/schema/walk";
import { code } from "@/lib/utils/phrases";
import { ownSchemaOf } from "../conversion";
import { eachTool, type LintRule, type Symptom } from "../rule";

/** The targets that follow a reference to anywhere in the schema. */
const FOLLOWS_ANY = /^(anthropic|gemini)$/;

const SENT = "sent by your agent as a `$ref` to another parameter";

export const schemaReference: LintRule = {
  id: "schema-reference",
  why: "Zod 3's converter writes a schema that is used twice as a `$ref` to its first use. Strict modes and several other providers refuse that, and Ollama drops it.",
  howToFix:
    'Pass `$refStrategy: "none"` to `zodToJsonSchema`, make the shared schema with a function so that each use is a new one, or move to Zod 4.',
  check: eachTool((tool, { provider }) => {
    const target = schemaTargetOf(tool, provider?.target ?? "openai");
    if (FOLLOWS_ANY.test(target)) return [];
    return nodesOf(ownSchemaOf(tool)).flatMap(({ node: { $ref }, steps }): Symptom[] => {
      if (typeof $ref !== "string" || !pointsIntoProperties($ref)) return [];
      const subject = parameterAt(steps);
      return [
        {
          severity: /^openai.*strict$/.test(target) ? "error" : "warning",
          subject,
          shown: `${code(subject)} (${code($ref)})`,
          habit: "reuse",
          predicate: [`is ${SENT}`, `are each ${SENT}`],
        },
      ];
    });
  }),
};
