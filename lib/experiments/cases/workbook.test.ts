import { readFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readCasesFile } from "@/lib/cli/input/read-cases";
import { LIMITS } from "@/lib/domain/limits";
import { readCases } from "./read-cases";
import { sheetsOf } from "./workbook";
import { withCasesChanged } from "./write-cases";

const saved = (kind) => `test-support/spreadsheets/cases.${kind}`;

const ORDERS = [
  {
    prompt: "Where is order 7, for Café Müller?",
    expect: [{ tool: "get_order", arguments: { id: 7 } }],
    answer: ["2026-03-09"],
  },
  {
    prompt: "Check it\nand refund it",
    expect: [{ tool: "get_order" }, { tool: "refund" }],
    ordered: true,
    answer: ["1017"],
    rubric: "Says when the money arrives",
  },
  {
    prompt: "Refund order 8",
    expect: [{ tool: "refund", arguments: { id: { $oneOf: [8, "8"] } } }],
  },
];
const withoutIds = ({ cases }) => cases.map(({ id, ...test }) => test);

test("a workbook and a CSV that LibreOffice saved give the same cases, and what is left out is named", async () => {
  expect(withoutIds(await readCasesFile({ cases: saved("csv") }))).toEqual(ORDERS);
  const read = await readCasesFile({ cases: saved("xlsx") });
  expect(withoutIds(read)).toEqual([...ORDERS, { prompt: "Hello", expect: [] }]);
  expect(read.warnings).toEqual([expect.stringMatching(/^Left out .*sheet "Notes"/)]);
  expect(read.ignoredFields).toEqual([{ name: "Order", where: expect.stringMatching(/row 7$/) }]);
});

test("a mistake is named by its sheet and row, and a workbook is never written to", async () => {
  const sheets = await sheetsOf("cases.xlsx", readFileSync(saved("xlsx")));
  expect(() => readCases(sheets, { toolIds: new Set(["get_order"]) })).toThrow(
    'cases.xlsx, sheet "Orders", row 5: There is no tool "refund".',
  );
  expect(() => readCases(sheets.slice(-1))).toThrow(/sheet "Notes" has no header row/);
  expect(() => withCasesChanged({ path: "cases.xlsx", text: "" }, [])).toThrow(/only reads/);
});

test("another kind of file, or one that unpacks to too much, is refused", async () => {
  await expect(sheetsOf("old.xls", strToU8("prompt,tool"))).rejects.toThrow(/old.xls.*as .xlsx/);
  const zip = zipSync({ "content.xml": strToU8("<a/>") });
  await expect(sheetsOf("a.ods", zip)).rejects.toThrow(/a.ods.*as .xlsx/);
  const large = zipSync({ "a.xml": new Uint8Array(LIMITS.workbookBytes + 1) }, { level: 0 });
  await expect(sheetsOf("a.xlsx", large)).rejects.toThrow(/limit of 128 MB/);
});
