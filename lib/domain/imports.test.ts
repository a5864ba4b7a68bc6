import { expect, test } from "vitest";
import { sourceOf } from "@/test-support/sandbox";
import { sourceJoinedBy } from "./imports";

const TOOLS = 'import { z } from "zod";\nimport {\n  Id,\n} from "@/lib/schemas";';

test.each([
  [true, { "tools.ts": TOOLS }, { "schemas.ts": "" }],
  [true, { "schemas.ts": "" }, { "tools.ts": TOOLS }],
  [false, { "tools.ts": TOOLS }, { "zod.ts": "" }],
  [false, { "tools.ts": TOOLS, "lib/schemas.ts": "" }, { "schemas.ts": "" }],
  [false, { "schemas.ts": "" }, { "tools.ts": TOOLS, "schemas.ts": "" }],
])("it is %s that %j is joined by %j", (expected, held, added) => {
  expect(sourceJoinedBy(sourceOf(added).files, [sourceOf(held)]) !== undefined).toBe(expected);
});
