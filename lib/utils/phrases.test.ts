import { expect, it } from "vitest";
import { megabytes } from "./phrases";

it.each([
  [300, "1 kB"],
  [40_000, "40 kB"],
  [250_000, "0.2 MB"],
  [8 * 2 ** 20, "8 MB"],
])("gives %i bytes as %s", (bytes, text) => {
  expect(megabytes(bytes)).toBe(text);
});
