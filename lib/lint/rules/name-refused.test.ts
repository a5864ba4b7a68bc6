import { expect, it } from "vitest";
import { findingsOf, testRule } from "@/test-support/lint-rule";

testRule("name-refused", {
  valid: [
    ["get_tide", "get-tide2"],
    ["y".repeat(64)],
    { target: "gemini", tools: ["port.tide"] },
    { target: "ollama", tools: ["get tide"] },
  ],
  invalid: [
    [["port.tide"], "warning: The name `port.tide` is refused by OpenAI and Anthropic"],
    [["get tide"], "error"],
    [["3d_plot"], "refused by Gemini"],
    [
      { target: "openai", tools: ["port.tide"] },
      "error: The name `port.tide` is refused by OpenAI.",
    ],
    [{ target: "openai", tools: ["y".repeat(65)] }, "error"],
  ],
});

it("renames to a name that every provider takes and no other tool has", async () => {
  const [{ fix }] = await findingsOf("name-refused", ["port.tide", "port_tide"]);
  expect(fix.edits[0].name).toMatch(/^port_tide_\w+$/);
});
