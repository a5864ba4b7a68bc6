import { schemaTargetOf } from "@/lib/schema/targets/convert";
import { pointsIntoProperties } from "@/lib/schema/targets/rewrite-schema";
import { nodesOf, parameterAt } from "@/lib/schema/walk";
import { code } from "@/lib/utils/phrases";
import { reportByCause } from "../by-cause";
import { ownSchemaOf } from "../conversion";
import type { LintRule } from "../rule";

/** The targets that follow a reference to anywhere in the schema. */
const FOLLOWS_ANY = /^(anthropic|gemini)$/;

export const schemaReference: LintRule = {
  id: "schema-reference",
  why: "Zod 3's converter writes a schema that is used twice as a `$ref` to its first use. Strict modes and several other providers refuse that, and Ollama drops it.",
  howToFix:
    'Pass `$refStrategy: "none"` to `zodToJsonSchema`, make the shared schema with a function so that each use is a new one, or move to Zod 4.',
  check({ tools, provider }) {
    const found = tools.flatMap((tool) => {
      const target = schemaTargetOf(tool, provider?.target ?? "openai");
      if (FOLLOWS_ANY.test(target)) return [];
      return nodesOf(ownSchemaOf(tool)).flatMap(({ node: { $ref }, steps }) =>
        typeof $ref === "string" && pointsIntoProperties($ref)
          ? { tool, path: parameterAt(steps), cause: "", $ref, target }
          : [],
      );
    });
    return reportByCause(found, ({ $ref }, places, all) => ({
      severity: all.some(({ target }) => /^openai.*strict$/.test(target)) ? "error" : "warning",
      message: `Your agent sends a \`$ref\` to another parameter, such as ${code($ref)}, in ${places}.`,
    }));
  },
};
