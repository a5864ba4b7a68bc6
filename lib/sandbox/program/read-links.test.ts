import { expect, test } from "vitest";
import { resolveImport } from "./read-links";

test.each(["./lib/x", "../../lib/x.js", "@/lib/x", "~/lib/x", "#lib/x", "src/lib/x"])(
  "%s finds the one file of that name, which has lost its folders",
  (specifier) => {
    const found = resolveImport(specifier, "tools.ts", ["tools.ts", "x.ts", "max.ts"]);
    expect(found).toEqual({ from: "x.ts", local: true });
  },
);

test("a name that two files fit, or a package's, finds none", () => {
  expect(resolveImport("@/lib/x", "tools.ts", ["x.ts", "x.js"]).local).toBe(false);
  expect(resolveImport("some-package/x", "tools.ts", ["x.ts"]).local).toBe(false);
});
