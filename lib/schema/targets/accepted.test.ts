import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { arbitrarySchema } from "@/test-support/arbitrary-schema";
import { noDatasets } from "@/test-support/datasets";
import {
  anthropicSchemaProblem,
  geminiSchemaProblem,
  openaiSchemaProblem,
} from "@/test-support/mock-provider/schema-rules";
import { catalogues, toolWith } from "@/test-support/schema-data";
import { convertTools } from "./convert";

const openai = (definition) => openaiSchemaProblem(definition.function);

describe.each([
  ["openai", openai],
  ["openai-strict", openai],
  ["openai-responses", openaiSchemaProblem],
  ["openai-responses-strict", openaiSchemaProblem],
  ["anthropic", anthropicSchemaProblem],
  ["anthropic-strict", anthropicSchemaProblem],
  ["gemini", geminiSchemaProblem],
  ["gemini-parameters", geminiSchemaProblem],
])("the mock provider's rules for %s accept", (target, problemOf) => {
  const refusals = (tools) =>
    convertTools(tools, target).tools.flatMap(({ definition }) => problemOf(definition) ?? []);

  it("any converted schema", () => {
    fc.assert(
      fc.property(arbitrarySchema, (schema) => {
        expect(refusals([toolWith(schema)])).toEqual([]);
      }),
      { seed: 1 },
    );
  });

  it.skipIf(noDatasets)("the converted catalogues", () => {
    expect([...catalogues().values()].flatMap(refusals)).toEqual([]);
  });
});
