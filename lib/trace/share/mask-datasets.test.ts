import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { maskKeys, maskValue } from "./mask";

const DATASETS = process.env.WHETSTONE_DATASETS;
const mask = maskKeys([]);

test.skipIf(!DATASETS).each(["catalogues", "transcripts", "toolsets/travel"])(
  "nothing is masked in the real %s, which hold no secret",
  (folder) => {
    const names = readdirSync(join(DATASETS, folder)).filter((name) => name.endsWith(".json"));
    expect(names.length).toBeGreaterThan(0);
    for (const name of names) {
      const text = readFileSync(join(DATASETS, folder, name), "utf8");
      expect(maskValue(JSON.parse(text), mask), name).toEqual(JSON.parse(text));
      expect(mask(text, "code") === text, name).toBe(true);
    }
  },
);
