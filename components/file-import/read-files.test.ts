import { expect, test } from "vitest";
import { readFiles } from "./read-files";

const read = (bytes) => readFiles([new File([bytes], "cases.csv")]);
const TEXT = "prompt,expect\r\nCafé Müller,find\r\n";

test("a file keeps its byte order mark and line endings", async () => {
  expect((await read(`\uFEFF${TEXT}`)).value).toEqual([
    { path: "cases.csv", text: `\uFEFF${TEXT}` },
  ]);
});

test.each([
  ["Windows-1252", Buffer.from(TEXT, "latin1")],
  ["UTF-16", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
  ["UTF-16 without a mark", Buffer.from("prompt,expect", "utf16le")],
  ["a cut-off character", Buffer.from("Café").subarray(0, -1)],
])("%s is refused, with how to save the file", async (_, bytes) => {
  expect((await read(bytes)).error).toMatch(/^cases\.csv is not UTF-8 text.*"CSV UTF-8"/);
});
