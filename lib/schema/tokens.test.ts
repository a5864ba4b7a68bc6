import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, it } from "vitest";
import { noDatasets } from "@/test-support/datasets";
import { catalogues } from "@/test-support/schema-data";
import { convertTools } from "./targets/convert";
import { estimateTokens } from "./tokens";

describe.skipIf(noDatasets)("on public data", () => {
  it("is within a tenth of a real tokenizer for nine definitions in ten", () => {
    const { tools } = convertTools([...catalogues().values()].flat(), "openai");
    const close = tools.filter(({ definition }) => {
      return (
        Math.abs(estimateTokens(definition) / countTokens(JSON.stringify(definition)) - 1) <= 0.1
      );
    });
    expect(close.length / tools.length).toBeGreaterThan(0.9);
  });
});
