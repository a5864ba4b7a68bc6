import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { mapSubschemas, resolveRef } from "@/lib/schema/walk";
import { datasetPath, noDatasets, readDataset } from "@/test-support/datasets";
import { AWKWARD_TEXT } from "@/test-support/exported-agent";
import { spec, taking } from "@/test-support/lint-rule";
import { compile } from "@/test-support/sandbox";
import { zodModule } from "./zod-module";

/** One spelling for schemas that mean the same. */
function normal(node, root = node, depth = 0) {
  if (typeof node !== "object" || depth > 8) return node === true ? {} : depth > 8 || node;
  const { $schema, $defs, definitions, $ref, ...own } = node;
  if ($ref) return normal({ ...resolveRef(root, $ref), ...own }, root, depth);
  if (own.anyOf?.every((branch) => Object.keys(branch).join() === "type")) {
    own.type = own.anyOf.map(({ type }) => type);
    delete own.anyOf;
  }
  if (own.type === "object") own.properties ??= {};
  if (own.required) own.required = own.required.toSorted();
  const saysNothing = ([keyword, value]) =>
    (keyword === "required" && value.length === 0) ||
    (keyword === "additionalProperties" && (value === true || JSON.stringify(value) === "{}")) ||
    Math.abs(value) === Number.MAX_SAFE_INTEGER;
  const kept = Object.fromEntries(Object.entries(own).filter((entry) => !saysNothing(entry)));
  return mapSubschemas(kept, (child) => normal(child, root, depth + 1));
}

const essence = ({ name, description, inputSchema, outputSchema, settings }) => ({
  name,
  description,
  inputSchema: normal(inputSchema),
  outputSchema: outputSchema && normal(outputSchema),
  settings,
});

async function expectRoundTrip(specs) {
  const { tools, problems } = await compile(zodModule(specs).files[0].text);
  expect(problems).toEqual([]);
  expect(tools.map(essence)).toEqual(specs.map(essence));
}

it("writes Zod as a person would", async () => {
  const { tools } = await compile(`
    import { z } from "zod";
    export const tide = z.object({
      port: z.enum(["Brest", "Cork"]).describe("Where"),
      to: z.email().optional(),
      days: z.int().min(1).max(7).default(3),
      tags: z.array(z.string().regex(/^a\\/b$/)).max(2),
      depths: z.record(z.string(), z.number()).nullable(),
    });
  `);
  expect(zodModule(tools).files[0].text).toContain(`inputSchema: z.object({
      port: z.enum(["Brest", "Cork"]).describe("Where"),
      to: z.email().optional(),
      days: z.int().min(1).max(7).default(3),
      tags: z.array(z.string().regex(/^a\\/b$/)).max(2),
      depths: z.record(z.string(), z.number()).nullable(),
    }),`);
  await expectRoundTrip(tools);
});

it("keeps recursion, tuples, unions and settings", async () => {
  const leg = { type: "object", properties: { next: { $ref: "#/$defs/Leg" } } };
  const pair = [{ type: "number" }, { type: "string" }];
  await expectRoundTrip([
    taking(
      { first: { $ref: "#/$defs/Leg", description: "The start" } },
      { $defs: { Leg: leg } },
      "route",
    ),
    taking({ children: { type: "array", items: { $ref: "#" } } }, {}, "tree"),
    taking(
      { at: { type: "array", prefixItems: pair, items: false, minItems: 2, maxItems: 2 } },
      {},
      "pin",
    ),
    {
      ...taking({ size: { oneOf: pair } }),
      settings: { effect: "write", needsApproval: true, timeoutMs: 5 },
    },
  ]);
});

it("keeps users' text as text", async () => {
  const field = {
    type: "string",
    description: AWKWARD_TEXT,
    enum: [AWKWARD_TEXT],
    title: AWKWARD_TEXT,
  };
  const properties = { [AWKWARD_TEXT]: field, class: { type: "string", pattern: "a/*/\n`" } };
  await expectRoundTrip([
    { ...taking(properties, {}, 'get "it"'), description: AWKWARD_TEXT },
    spec("constructor"),
  ]);
});

it("says what Zod shows the model but does not enforce", async () => {
  const tools = [taking({ ids: { type: "array", items: { type: "string" }, uniqueItems: true } })];
  expect(zodModule(tools).notes).toEqual([
    "Zod shows the model `uniqueItems` in `tide`, but does not enforce it.",
  ]);
  await expectRoundTrip(tools);
});

it("refuses two tools of one name, which an object would hold as one", () => {
  expect(() => zodModule([spec("tide"), spec("tide")])).toThrow("Two tools are named `tide`");
});

describe.skipIf(noDatasets)("real catalogues", () => {
  it.each(noDatasets ? [] : readdirSync(datasetPath("catalogues")))(
    "%s compiles back to the same specs",
    async (file) => {
      const { tools } = await compile({ [file]: readDataset(`catalogues/${file}`) });
      expect(tools.length).toBeGreaterThan(0);
      await expectRoundTrip(tools);
    },
  );
});
