import { describe, expect, it } from "vitest";
import { constrained } from "@/test-support/patch";
import { converse } from "@/test-support/sandbox";

describe.each(["zod/v3", "zod/v4"])("edited constraints, with %s", (from) => {
  const source = `import { z } from "${from}";
const a = tool({ description: "A", execute: async (input) => input, inputSchema: z.object({
  port: z.string(), unit: z.enum(["m", "ft"]).default("m"), days: z.number().default(3),
  legs: z.array(z.object({ to: z.string().optional() })).optional() }) });`;
  const open = (path, constraints) => converse(source, {}, [constrained("a", path, constraints)]);

  it("refuse what the source's schema takes", async () => {
    const required = await open("unit", { required: true });
    expect(await required.check("a", { port: "Brest" })).toMatchObject([{ path: "unit" }]);
    const pattern = await open("legs.to", { pattern: "^B" });
    expect(
      await pattern.check("a", { port: 1, legs: [{ to: "Brest" }, { to: "Cork" }] }),
    ).toMatchObject([{ path: "port" }, { path: "legs[1].to" }]);
  });

  it("take what it refuses", async () => {
    const { check, call } = await open("unit", { enum: ["m", "yd"] });
    expect(await check("a", { port: "Brest", unit: "yd" })).toEqual([]);
    expect((await call("a", { port: "Brest", unit: "yd" })).value).toEqual({
      port: "Brest",
      unit: "yd",
      days: 3,
    });
  });

  it("give the handler the new default", async () => {
    const { check, call } = await open("port", { default: "Cork" });
    expect(await check("a", {})).toEqual([]);
    expect((await call("a", {})).value).toEqual({ port: "Cork", unit: "m", days: 3 });
  });
});
