import { expect, it } from "vitest";
import { z as z3 } from "zod/v3";
import { z } from "zod/v4";
import { sourceLinter } from "@/test-support/lint-source";

const lintFile = sourceLinter("schema-zod-drops");
const lintField = (version, field, wrap = (schema) => schema) =>
  lintFile(
    "tools.ts",
    `import { z } from "zod/v${version}";
    export const tide = tool({ description: "Tides", inputSchema: ${wrap(`z.object({ days: ${field} })`)} });`,
  );

it.each([3, 4])("reports the checks after a pipe in Zod %i", async (version) => {
  expect(await lintField(version, "z.string().transform(Number).pipe(z.number().max(7))")).toEqual([
    "warning: In `tide`, `maximum` on `days` is left out of the JSON Schema that Zod makes.",
  ]);
});

it("reports the default that Zod 4 drops after a transform", async () => {
  const real = z.toJSONSchema(z.string().transform(Number).default(3), { io: "input" });
  expect(real).not.toHaveProperty("default");
  expect(await lintField(4, "z.string().transform(Number).default(3)")).toEqual([
    "note: In `tide`, `default` on `days` is left out of the JSON Schema that Zod makes.",
  ]);
});

it("reports the default that Zod 3 shows and never applies", async () => {
  expect(z3.number().default(3).optional().parse(undefined)).toBeUndefined();
  expect(await lintField(3, "z.number().default(3).optional()")).toEqual([
    expect.stringMatching(/^warning: In `tide`, `days` .*Zod 3 never applies/),
  ]);
});

it("reports the defaults that z.toJSONSchema makes required", async () => {
  expect(z.toJSONSchema(z.object({ days: z.number().default(3) })).required).toEqual(["days"]);
  const lintWith = (options) =>
    lintField(4, "z.number().default(3)", (schema) => `z.toJSONSchema(${schema}${options})`);
  expect(await lintWith("")).toEqual([
    expect.stringMatching(/`days` has a default, yet .* is required/),
  ]);
  expect(await lintWith(', { io: "input" }')).toEqual([]);
});

it.each([
  [3, "z.number().optional().default(3)"],
  [4, "z.number().default(3).optional()"],
  [4, "z.number().max(7).default(3).transform(String)"],
  [4, "z.preprocess(Number, z.number().max(7))"],
  [4, 'z.string().pipe(z.string().max(7)).describe("At most 7 letters")'],
])("is silent in Zod %i on %s", async (version, field) => {
  expect(await lintField(version, field)).toEqual([]);
});
