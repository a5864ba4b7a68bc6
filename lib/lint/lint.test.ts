import { existsSync, readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { applyEdits } from "@/lib/schema/edits";
import { TARGETS } from "@/lib/schema/targets/target";
import { readDocument } from "@/lib/sources/documents/read-document";
import { datasetPath, noDatasets, readDataset } from "@/test-support/datasets";
import { spec, taking } from "@/test-support/lint-rule";
import { lint, RULES } from "./lint";

const lintTools = (tools, rest = {}) => lint({ tools, sources: [], off: [], ...rest });

it("has a file, a test and an entry in the docs for each rule, and no others", () => {
  const ids = RULES.map(({ id }) => id).sort();
  const files = readdirSync("lib/lint/rules").filter((name) => !name.endsWith(".test.ts"));
  expect(files.map((name) => name.replace(/\.ts$/, "")).sort()).toEqual(ids);
  expect(ids.filter((id) => !existsSync(`lib/lint/rules/${id}.test.ts`))).toEqual([]);

  const docs = readFileSync("docs/lint.md", "utf8");
  expect([...docs.matchAll(/^\| `([a-z-]+)` \|/gm)].map(([, id]) => id).sort()).toEqual(ids);
});

it("puts the worst first, and says where each tool stands", async () => {
  const place = { sourceId: "main", file: "tools.ts", line: 4 };
  const findings = await lintTools([
    spec("git_checkout: Switches branches"),
    spec({ name: "get tide", place }),
  ]);
  expect(findings.map(({ severity }) => severity)).toEqual(["error", "warning", "note"]);
  expect(findings[0]).toMatchObject({ tools: ["get tide"], places: [place] });
});

it("puts a false statement before a vague one, and that before an unclear parameter", async () => {
  const findings = await lintTools([
    { ...taking({ since: { type: "string" } }), description: "Returns high water" },
    spec("list_invoices: Billing data"),
    spec("get_order: Returns an order. Call find_orders first."),
  ]);
  expect(findings.map(({ rule }) => rule)).toEqual([
    "description-unknown-name",
    "description-vague",
    "parameter-undescribed",
  ]);
});

it("gives one finding for a cause that many tools share, with one fix for all", async () => {
  const tools = ["teams", "issues", "releases", "events", "users"].map((name) => ({
    ...taking({ region: { type: "string" } }, {}, `find_${name}`),
    refinements: [{ path: ["region"], message: "Must be a URL" }],
  }));
  const off = [{ rule: "schema-refinement", toolId: "find_users" }];
  const found = (await lintTools(tools, { off })).filter(
    ({ rule }) => rule === "schema-refinement",
  );
  expect(found.map(({ message }) => message)).toEqual([
    "In `find_teams` and 3 other tools, `region` has a check that the model never sees.",
  ]);
  expect(found[0].fix.edits).toHaveLength(4);
});

it("turns a rule off for one tool, or for all", async () => {
  const flagged = async (...off) =>
    (await lintTools([spec("get_tide"), spec("send_mail")], { off })).flatMap(({ tools }) => tools);
  expect(await flagged()).toEqual(["get_tide", "send_mail"]);
  expect(await flagged({ rule: "description-missing", toolId: "get_tide" })).toEqual(["send_mail"]);
  expect(await flagged({ rule: "description-missing" })).toEqual([]);
});

it("takes any names and schemas, and offers only fixes that apply", async () => {
  const word = fc.constantFrom(
    "get",
    "Get",
    "user",
    "users",
    "to",
    "_",
    "-",
    ".",
    " ",
    "2",
    "__proto__",
    "constructor",
    "é",
    "(",
  );
  const text = fc.array(word, { minLength: 1, maxLength: 5 }).map((words) => words.join(""));
  const keyword = fc.constantFrom(
    "type",
    "items",
    "enum",
    "anyOf",
    "required",
    "description",
    "maximum",
    "$ref",
    "properties",
  );
  const schema = fc.dictionary(
    keyword,
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom("string", "array", "object", "#")),
  );
  const tool = fc.record({
    name: text,
    description: text,
    inputSchema: fc.record({ properties: fc.dictionary(text, schema) }),
  });
  const tools = fc
    .uniqueArray(tool, { selector: ({ name }) => name, maxLength: 5 })
    .map((drafts) => drafts.map(spec));
  const property = fc.asyncProperty(
    tools,
    fc.constantFrom(undefined, ...TARGETS),
    async (specs, target) => {
      for (const { fix, otherFixes = [] } of await lintTools(specs, { target })) {
        for (const one of [fix, ...otherFixes])
          expect(applyEdits(specs, one?.edits ?? []).conflicts).toEqual([]);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

describe.skipIf(noDatasets)("on real catalogues", () => {
  const catalogues = () =>
    readdirSync(datasetPath("catalogues")).map(
      (path) => readDocument({ path, text: readDataset(`catalogues/${path}`) }, "main").tools,
    );

  it("finds no error and few warnings, among them a description that was copied by mistake", async () => {
    const findings = (await Promise.all(catalogues().map((tools) => lintTools(tools)))).flat();
    const loud = findings.filter(({ severity }) => severity !== "note");
    expect(loud.filter(({ severity }) => severity === "error")).toEqual([]);
    expect(loud.length).toBeLessThan(catalogues().flat().length / 10);
    expect(loud.map(({ tools }) => tools)).toContainEqual([
      "search_direct_flight",
      "search_onestop_flight",
    ]);
  });

  it("settles a finding by its own fix", async () => {
    for (const tools of catalogues()) {
      const loud = async (some) =>
        (await lintTools(some, { target: "ollama" })).filter(({ severity }) => severity !== "note");
      const fixable = (await loud(tools)).filter(({ fix, harm }) => fix && harm !== "mix-up");
      for (const { rule, message, fix } of fixable.slice(0, 3)) {
        const fixed = applyEdits(tools, fix.edits);
        expect(fixed.conflicts).toEqual([]);
        const left = (await loud(fixed.tools)).filter((one) => one.rule === rule);
        expect(left.map((one) => one.message)).not.toContain(message);
      }
    }
  });
});
