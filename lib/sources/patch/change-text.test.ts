// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are users' code
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { described, parameter, patch, patchOf } from "@/test-support/patch";
import { compile } from "@/test-support/sandbox";

const TOP = `const port = () => "Cork Harbour"; const MAX = 5; const UNIT = "metres"; const RULES = "Be brief. Cite it.";
const dedent = (parts, ...values) => String.raw(parts, ...values).replace(/^ +/gm, "").trim();
const b = tool({ description: RULES, inputSchema: z.object({}), execute: () => UNIT });`;
const file = (description) =>
  `${TOP}\nconst a = tool({ description: ${description}, inputSchema: z.object({}) });\n`;
const descriptionIn = async (text, id = "a") =>
  (await compile(text)).tools.find((tool) => tool.id === id).description;

async function edited(description, change) {
  const was = await descriptionIn(file(description));
  return patch(file(description), described("a", was, change(was)));
}

describe("interpolation", () => {
  it.each([
    [
      "`Tides. At ${port()}. In feet.`",
      "Seas. At Cork Harbour. In yards.",
      "`Seas. At ${port()}. In yards.`",
    ],
    ['"Up to " + MAX + " rows"', "At most 5 of 5 orders", undefined],
    ['"Up to " + MAX + " rows"', "At most 5 orders", '"At most " + MAX + " orders"'],
    ["`${MAX} at ${port()}`", "At Cork Harbour, 5", "`At ${port()}, ${MAX}`"],
    ["`At ${port()}.`", "At Cork Harbour. Only Cork Harbour.", "`At ${port()}. Only ${port()}.`"],
    ["RULES", "Tides. Be brief. Cite it. Now.", "`Tides. ${RULES} Now.`"],
    ["`Tides. ${RULES}`", "Seas. Be brief. Cite it. Now.", "`Seas. ${RULES} Now.`"],
    ["`${MAX} tides. ${RULES}`", "5 tides. Be long. Cite it.", "`${MAX} tides. Be long. Cite it.`"],
    [
      "`Tides${MAX > 9 ? ' only' : ''}. Daily.`",
      "Seas. Hourly.",
      "`Seas${MAX > 9 ? ' only' : ''}. Hourly.`",
    ],
    [
      "MAX > 9 ? 'Many' : `Few at ${port()}`",
      "Some at Cork Harbour",
      "MAX > 9 ? 'Many' : `Some at ${port()}`",
    ],
    [
      "dedent`\n  One ${MAX}.\n  Two.\n`",
      "First 5.\nSecond.",
      "dedent`\n  First ${MAX}.\n  Second.\n`",
    ],
    ["`Tides. At ${port()}.`", "Tides.", '"Tides."'],
    [
      "[\n  'One.',\n  port(),\n  'Two.',\n].join('\\n')",
      "One.\nNew.\nCork Harbour",
      "[\n  'One.',\n  \"New.\",\n  port(),\n].join('\\n')",
    ],
  ])("in %s survives the edit to %j", async (before, text, after) => {
    const patched = await edited(before, () => text);
    if (after) expect(patched).toBe(file(after));
    else expect(patched.slice(TOP.length).match(/MAX/g)).toHaveLength(1);
  });

  it.each([
    ["`At ${port()}.`", "At Cork Bay.", "port()"],
    ["`Up to ${MAX} rows, in 5 s`", "Up to 10 rows, in 5 s", "MAX"],
    ["`In ${UNIT}.`", "In feet.", "UNIT"],
  ])("in %s refuses the edit to %j", async (before, text, cause) => {
    const source = `${file(before)}const use = [port, MAX];`;
    const edit = described("a", await descriptionIn(source), text);
    await expect(patch(source, edit)).rejects.toThrow(`comes from \`${cause}\``);
  });

  it("survives any edits around it", async () => {
    const words = fc.array(fc.constantFrom("At", "in", "`", "$", "{", "\n", ".", "é"), {
      maxLength: 5,
    });
    const forms = [
      "`At ${port()} in ${UNIT}.`",
      '"At " + port() + " in " + UNIT',
      '["At", port(), "in", UNIT].join(" ")',
    ];
    const property = fc.asyncProperty(
      fc.constantFrom(...forms),
      words,
      words,
      words,
      async (form, a, b, c) => {
        const textWith = (place) => [...a, place, ...b, "metres", ...c].join(" ");
        const patched = await edited(form, () => textWith("Cork Harbour"));
        expect(await descriptionIn(patched.replace('"Cork Harbour"', '"Sligo"'))).toBe(
          textWith("Sligo"),
        );
        expect(patched.slice(TOP.length)).toContain("UNIT");
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it("survives in a parameter that another tool shares", async () => {
    const text = `const MAX = 5; const n = z.number().describe(\`Up to \${MAX}.\`);
      const a = tool({ inputSchema: z.object({ n }) }); const b = tool({ inputSchema: z.object({ n }) });`;
    expect(await patch(text, parameter("a", "n", "Up to 5.", "From 1 to 5!"))).toBe(
      text.replace("{ n }", "{ n: n.describe(`From 1 to ${MAX}!`) }"),
    );
  });
});

describe("the current time in a description", () => {
  const timed = file("`Tides. It is ${new Date().toISOString()}. In feet.`");

  it("blocks no other edit", async () => {
    expect(await patch(timed, described("b", "Be brief. Cite it.", "New"))).toContain('"New"');
  });

  it("stays live through an edit that was made earlier", async () => {
    const was = "Tides. It is 2020-02-03T04:05:06.789Z. In feet.";
    const change = (text) => text.replace("Tides.", "Seas.").replace("feet", "yards");
    expect(await patch(timed, described("a", was, change(was)))).toBe(change(timed));
  });

  it("is not frozen where a helper adds it", async () => {
    const text = `const day = () => z.string().describe("Today: " + new Date().toISOString().slice(0, 10));
      const a = tool({ inputSchema: z.object({ on: day() }) }); const b = tool({ inputSchema: z.object({ on: day() }) });`;
    const was = `Today: ${new Date().toISOString().slice(0, 10)}`;
    await expect(patch(text, parameter("a", "on", was, `${was}!`))).rejects.toThrow(/fixed text/);
  });
});

it("refuses one edit alone, in code and in a document, beside a file that does not parse", async () => {
  const handler = { handler: { kind: "manual" } };
  const files = {
    "tools.ts": file("port().toUpperCase()"),
    "broken.ts": "const = ;",
    "more.json": JSON.stringify(
      ["c", "d", "e"].map((name) => ({ name, description: name, whetstone: handler })),
    ),
  };
  const branches = ["c", "d"].map((toolId) => ({ toolId, value: toolId }));
  const edits = [
    described("a", "CORK HARBOUR", "Cork harbour"),
    { kind: "merge", name: "m", description: "", parameter: "scope", branches },
    described("b", "Be brief. Cite it.", "New b"),
    described("e", "e", "New e"),
  ];
  const { diff, refused } = await patchOf(files, ...edits);
  expect(refused.map(({ edit }) => edit)).toEqual(edits.slice(0, 2));
  expect(diff).toMatch(/New b.*New e/s);
});
