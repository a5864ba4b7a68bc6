import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LIMITS } from "./limits";

const UNITS = { MB: 2 ** 20, seconds: 1_000, minutes: 60_000 };

test("the table in the docs gives every limit as it is", () => {
  const page = readFileSync(new URL("../../docs/limits.md", import.meta.url), "utf8");
  const rows = [...page.matchAll(/\| ([\d,]+) ?(\w*) *\| `(\w+)` *\|$/gm)];
  const listed = rows.map(([, number, unit, name]) => [
    name,
    Number(number.replaceAll(",", "")) * (UNITS[unit] ?? 1),
  ]);
  expect(Object.fromEntries(listed)).toEqual(LIMITS);
});
