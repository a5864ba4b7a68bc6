import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { command } from "@/test-support/command";
import { tempFolder } from "@/test-support/temp-folder";

async function convert(files: Record<string, string>) {
  const folder = tempFolder();
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return command(["convert", join(folder, "src/agent/tools.ts"), "--target", "mcp"]);
}

const describedAs = (text: string) =>
  `export const tide = tool({ description: ${text}, inputSchema: z.object({}) });`;

test("the aliases of tsconfig.json are followed, through what it extends", async () => {
  const { stdout } = await convert({
    "tsconfig.json": '{ "extends": "./base.json", /* A comment */ }',
    "base.json": JSON.stringify({
      compilerOptions: {
        baseUrl: "src",
        paths: { "@/*": ["*"], "@acme/words": ["../shared/main.ts"] },
      },
    }),
    "shared/main.ts": 'export const b = "and ";',
    "src/text/index.ts": 'export const a = "High ";',
    "src/agent/text.ts": 'export const c = "low";',
    "src/agent/tools.ts": `import { a } from "@/text"; \nimport { b } from "@acme/words";\nimport { c } from "agent/text";\n${describedAs("a + b + c")}`,
  });
  expect(JSON.parse(stdout)[0].description).toBe("High and low");
});

test("a tsconfig.json that cannot be read is named, and stops nothing", async () => {
  const { status, stderr } = await convert({
    "tsconfig.json": '{ "extends": "@acme/not-installed" }',
    "src/agent/tools.ts": describedAs('"Tides"'),
  });
  expect([status, stderr]).toEqual([0, expect.stringContaining("@acme/not-installed")]);
});

test("an import of a file that is not code, such as SQL, hides no tool", async () => {
  const { stdout } = await convert({
    "src/agent/tides.sql": "select 1",
    "src/agent/tools.ts": `import query from "./tides.sql";\n${describedAs('"Tides"')}`,
  });
  expect(JSON.parse(stdout)[0].description).toBe("Tides");
});

test("a folder's agents are linted apart, run one at a time, and patched", async () => {
  const folder = tempFolder();
  for (const name of ["pilot", "guide"]) {
    const agent = `${describedAs(`"Gives the tides to the ${name}"`)}\nexport const ${name} = new Agent({ instructions: "Be a ${name}.", tools: { tide } });\n`;
    writeFileSync(join(folder, `${name}.ts`), agent);
  }
  const edits = join(tempFolder(), "edits.json");
  writeFileSync(edits, JSON.stringify([{ kind: "rename", toolId: "tide", name: "get_tide" }]));
  const [lint, run, patch] = await Promise.all([
    command(["lint", folder, "--json"]),
    command(["run", folder, "--prompt", "Tides?"]),
    command(["patch", folder, "--group", "pilot", "--edits", edits]),
  ]);
  const { findings, groups } = JSON.parse(lint.stdout);
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(groups).toMatchObject([
    { name: "guide", tools: ["tide"], system: "Be a guide." },
    { name: "pilot", tools: ["tide"], system: "Be a pilot." },
  ]);
  expect(run).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--group guide .*\n.*--group pilot/),
  });
  expect(patch.stdout).toMatch(/pilot\.ts[\s\S]*\+.*get_tide/);
  expect(patch.stdout).not.toContain("guide");
});
