import { expect, test } from "vitest";
import { resolveImport } from "./read-links";

const holding = (...paths: string[]) => ({ files: paths.map((path) => ({ path, text: "" })) });

test.each(["./lib/x", "../../lib/x.js", "@/lib/x", "~/lib/x", "#lib/x", "src/lib/x"])(
  "%s finds the one file of that name, which has lost its folders",
  (specifier) => {
    const found = resolveImport(specifier, "tools.ts", holding("tools.ts", "x.ts", "max.ts"));
    expect(found).toEqual({ from: "x.ts", local: true });
  },
);

test("a name that two files fit, or a package's, finds none", () => {
  expect(resolveImport("@/lib/x", "tools.ts", holding("x.ts", "x.js")).local).toBe(false);
  expect(resolveImport("some-package/x", "tools.ts", holding("x.ts")).local).toBe(false);
});
