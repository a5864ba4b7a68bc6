import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { BINARY } from "@/test-support/serve";
import { tempFolder } from "@/test-support/temp-folder";

const TOOLS = `export const tide = z.object({ port: z.string().optional() }).describe("Data");
export const wind = z.object({}).describe("Wind speed");
`;
const described = { kind: "describe", toolId: "tide", text: "High water times" };

function folderWith(files) {
  const root = tempFolder();
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(
      join(root, path),
      typeof content === "string" ? content : JSON.stringify(content),
    );
  }
  return root;
}

function whetstone(cwd, ...args) {
  const env = { ...process.env, WHETSTONE_DATA_DIR: tempFolder() };
  return spawnSync(process.execPath, [BINARY, ...args], { cwd, env, encoding: "utf8" });
}

test.each(["", "src"])("a patch made in src/ applies in '%s', with a BOM and CRLF", (where) => {
  const saved = `\uFEFF${TOOLS.replaceAll("\n", "\r\n")}`;
  const root = folderWith({ "src/my täols/index.ts": saved, "src/edits.json": [described] });
  execFileSync("git", ["init", "--quiet"], { cwd: root });
  const made = whetstone(join(root, "src"), "patch", "my täols/index.ts", "--edits", "edits.json");
  expect(made.status).toBe(0);
  execFileSync("git", ["apply"], { cwd: join(root, where), input: made.stdout, stdio: "pipe" });
  expect(readFileSync(join(root, "src/my täols/index.ts"), "utf8")).toBe(
    saved.replace("Data", described.text),
  );
});

test("a rename names the repository's other files that use the old name", () => {
  const edits = [{ kind: "rename", toolId: "tide", name: "sea" }];
  const cwd = folderWith({ "tools.ts": TOOLS, "app/chat.ts": '\nhasToolCall("tide");', edits });
  execFileSync("git", ["init", "--quiet"], { cwd });
  execFileSync("git", ["add", "app"], { cwd });
  const { stderr } = whetstone(cwd, "patch", "tools.ts", "--edits", "edits");
  expect(stderr).toMatch(/^note: .*`tide`.* app\/chat.ts:2\.$/m);
});

test("a description that holds the time is patched without `was`", () => {
  const tools = 'const a = z.object({}).describe("Now: " + new Date().toISOString());';
  const edits = [{ kind: "describe", toolId: "a", text: "It is 2020-01-02T03:04:05.678Z" }];
  const cwd = folderWith({ "tools.ts": tools, edits });
  expect(whetstone(cwd, "patch", "tools.ts", "--edits", "edits").stdout).toContain(
    `+${tools.replace("Now:", "It is")}`,
  );
});

test("edits that do not fit are refused by name, and the others are in the patch", () => {
  const stale = { kind: "describe", toolId: "wind", was: "Gone", text: "Gusts" };
  const edits = [{ kind: "disable", toolId: "tidee" }, stale, described];
  const cwd = folderWith({ "src/tools.ts": TOOLS, "edits.json": edits });
  const made = whetstone(cwd, "patch", "src/tools.ts", "--edits", "edits.json", "--json");
  expect(made.status).toBe(1);
  expect(JSON.parse(made.stdout)).toMatchObject({
    patch: expect.stringMatching(/^\+\+\+ b\/src\/tools.ts$.*High water times/ms),
    refused: [
      { toolId: "tidee", message: expect.stringMatching(/no tool `tidee`.*tide/) },
      { toolId: "wind", message: expect.stringContaining("has changed") },
    ],
  });
});

test.each([
  ["[{", /edits.json is not JSON/],
  [[{ ...described, txet: "" }], /edits.json is not valid. \[0\].*txet/],
  [[{ ...described, toolId: "tidee" }], /no tool `tidee`/],
])("run refuses the edits %j", (edits, message) => {
  const cwd = folderWith({ "tools.ts": TOOLS, "edits.json": edits });
  const ran = whetstone(cwd, "run", "tools.ts", "--edits", "edits.json", "--prompt", "Hi");
  expect([ran.status, ran.stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("run uses the edited tools, and eval compares them with the unedited", () => {
  const prompt = "What are the high water times?";
  const cwd = folderWith({
    "tools.ts": TOOLS,
    "edits.json": [described, { kind: "rename", toolId: "tide", name: "sea" }],
    "cases.jsonl": { prompt, expect: [{ tool: "tide" }] },
  });
  const flags = ["tools.ts", "--edits", "edits.json", "--json"];
  expect(
    JSON.parse(whetstone(cwd, "run", ...flags, "--prompt", prompt).stdout).calls,
  ).toMatchObject([{ name: "sea" }]);
  const outcome = JSON.parse(whetstone(cwd, "eval", ...flags, "--cases", "cases.jsonl").stdout);
  expect(outcome).toMatchObject({ passed: 1, comparison: { fixed: 1, regressed: 0 } });
});

test("a folder is searched but for what is ignored, installed, built or outside it", () => {
  const source = 'def tide():\r\n    """Gives the tide at a port."""\r\n';
  const edit = { ...described, was: "Gives the tide at a port." };
  const copies = ["old/a.py", "a.bak.py", "env/lib/a.py", "node_modules/a.py", "build/a.py"];
  const root = folderWith({
    ...Object.fromEntries(copies.map((path) => [`agent/${path}`, source])),
    ".gitignore": "old/",
    "agent/.gitignore": "*.bak.py",
    "agent/env/pyvenv.cfg": "",
    "agent/my tools.py": source,
    "agent/edits.json": [edit, { ...described, toolId: "wind" }],
    "outside/a.py": source,
  });
  symlinkSync(join(root, "outside"), join(root, "agent/link"), "junction");
  execFileSync("git", ["init", "--quiet"], { cwd: root });
  const made = whetstone(join(root, "agent"), "patch", ".", "--edits", "edits.json", "--json");
  const { patch, refused } = JSON.parse(made.stdout);
  expect(refused).toEqual([
    { toolId: "wind", message: expect.stringMatching(/not been captured/) },
  ]);
  execFileSync("git", ["apply"], { cwd: root, input: patch, stdio: "pipe" });
  expect(readFileSync(join(root, "agent/my tools.py"), "utf8")).toBe(
    source.replace(edit.was, edit.text),
  );
});

test("a Go file is searched alone, and a refusal has the text to paste", () => {
  const was = "Gives the tide at a port.";
  const source = `package a\n\nvar tide = tool("${was}")\n`;
  const edits = [
    { ...described, was },
    { kind: "describe", toolId: "wind", was: "Gone by now", text: "Gusts" },
  ];
  const cwd = folderWith({ "a.go": source, "b.go": source, edits });
  const made = whetstone(cwd, "patch", "a.go", "--edits", "edits");
  expect(made.stdout).toContain('+var tide = tool("High water times")');
  expect(made.stderr).toMatch(/^refused: wind: .*not found.*Paste this:\nGusts$/m);
});
