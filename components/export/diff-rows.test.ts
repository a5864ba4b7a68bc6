import { createTwoFilesPatch } from "diff";
import { expect, it } from "vitest";
import { diffFiles } from "./diff-rows";

const patch = (path, was, now) =>
  createTwoFilesPatch(`a/${path}`, `b/${path}`, was, now, "", "", { context: 1 });

it("numbers both sides, and marks the words that changed", () => {
  const [file] = diffFiles(
    patch("tools.ts", "a\r\nsay: old words,\r\nc", "a\r\nsay: new words,\r\nmore\r\nc"),
  );
  expect(file).toMatchObject({ path: "tools.ts", added: 2, removed: 1 });
  expect(file.rows).toEqual([
    { kind: "same", before: 1, after: 1, pieces: [{ text: "a" }] },
    {
      kind: "removed",
      before: 2,
      pieces: [{ text: "say: " }, { text: "old", changed: true }, { text: " words," }],
    },
    {
      kind: "added",
      after: 2,
      pieces: [{ text: "say: " }, { text: "new", changed: true }, { text: " words," }],
    },
    { kind: "added", after: 3, pieces: [{ text: "more" }] },
    { kind: "same", before: 3, after: 4, pieces: [{ text: "c" }] },
  ]);
});

it("parts files, and distant changes within one", () => {
  const files = diffFiles(
    patch("a.ts", "x\n1\n2\n3\n4\nx\n", "y\n1\n2\n3\n4\ny\n") + patch("b.ts", "x\n", "y\n"),
  );
  expect(files.map(({ path }) => path)).toEqual(["a.ts", "b.ts"]);
  expect(files[0].rows.filter(({ kind }) => kind === "gap")).toHaveLength(1);
});
