import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { tempFolder } from "@/test-support/temp-folder";
import { isAccepted, readAccepted, writeAccepted } from "./accepted";

const finding = (tools, subjects, rule = "parameter-undescribed") => ({ rule, tools, subjects });

it("covers a finding that shrinks, and none that spreads", () => {
  const entries = [finding(["a", "b"], ["since", "until"])];
  expect(isAccepted(finding(["b"], ["since"]), entries)).toBe(true);
  expect(isAccepted(finding(["a", "b", "c"], ["since"]), entries)).toBe(false);
  expect(isAccepted(finding(["a"], ["status"]), entries)).toBe(false);
  expect(isAccepted(finding(["a"], ["since"], "parameter-untyped"), entries)).toBe(false);
});

it("keeps people's reasons, and what the file says of other tools", async () => {
  const folder = tempFolder();
  const file = join(folder, "accepted.json");
  const [old, fixed] = [{ ...finding(["a", "b"]), reason: "Public API" }, finding(["c"])];
  writeFileSync(file, `\uFEFF${JSON.stringify({ "src/x.ts": [old, fixed], other: [fixed] })}`);
  await writeAccepted(file, join(folder, "src/./x.ts"), [finding(["a"])]);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({
    "src/x.ts": [{ ...old, tools: ["a"] }],
    other: [fixed],
  });
  expect(await readAccepted(file, folder)).toBeUndefined();
  writeFileSync(file, '{".": [{"rule": "name-case"}]}');
  await expect(readAccepted(file, folder)).rejects.toThrow(/accepted\.json.*tools/s);
});
