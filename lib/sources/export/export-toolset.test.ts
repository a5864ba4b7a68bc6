import { readFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { AGENT_FORMATS } from "@/lib/domain/export";
import { newProject } from "@/lib/domain/new-project";
import { applyEdits } from "@/lib/schema/edits";
import { agentModel } from "@/lib/server/tools/agent-model";
import { AWKWARD_TEXT, python, runAgent, runIn, writeFolder } from "@/test-support/exported-agent";
import { taking } from "@/test-support/lint-rule";
import { awsEventStream, startAnswering, startGateway } from "@/test-support/mock-clouds";
import { startMockProvider } from "@/test-support/mock-provider";
import { compile, sourceOf } from "@/test-support/sandbox";
import { exportToolset } from "./export-toolset";

const SOURCE = `
import { tool } from "ai";
import { z } from "zod";

const inputSchema = z.object({});
const busy = () => Object.assign(new Error("Busy"), { status: 503 });
const count = { read: 0, write: 0, arrived: 0 };
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

export const tools = {
  meet: tool({
    description: ${JSON.stringify(AWKWARD_TEXT)},
    inputSchema: z.object({ who: z.string() }),
    // Neither of two calls can end unless both run at once.
    execute: async ({ who }) => {
      count.arrived++;
      while (count.arrived < 2) await pause(5);
      return who;
    },
  }),
  flaky: tool({
    description: "A read",
    inputSchema,
    whetstone: { effect: "read" },
    execute: async () => {
      if (++count.read < 3) throw busy();
      return count.read;
    },
  }),
  charge: tool({
    description: "A write",
    inputSchema,
    execute: async () => {
      if (++count.write < 2) throw busy();
      return "charged twice";
    },
  }),
  hang: tool({ description: "Slow", inputSchema, whetstone: { timeoutMs: 50 }, execute: () => new Promise(() => {}) }),
  erase: tool({ description: "Risky", inputSchema, needsApproval: true, execute: async () => "erased" }),
  get_red: tool({ description: "Red", inputSchema, execute: async (input) => ["red", input] }),
  get_blue: tool({ description: "Blue", inputSchema, execute: async (input) => ["blue", input] }),
  import: tool({ description: "No handler", inputSchema }),
};`;

/** The same handlers, as a Python user would write them in. */
const PYTHON_HANDLERS = {
  meet: 'COUNT["arrived"] += 1\n    while COUNT["arrived"] < 2: await asyncio.sleep(0.005)\n    return arguments["who"]',
  flaky:
    'COUNT["read"] += 1\n    if COUNT["read"] < 3: raise Busy("Busy")\n    return COUNT["read"]',
  charge:
    'COUNT["write"] += 1\n    if COUNT["write"] < 2: raise Busy("Busy")\n    return "charged twice"',
  hang: "await asyncio.sleep(60)",
  erase: 'return "erased"',
  get_blue: 'return ["blue", arguments]',
};

function withPythonHandlers({ path, text }) {
  if (path !== "tools.py") return { path, text };
  const written = text.replace(
    /raise NotImplementedError\("(\w+) .*/g,
    (line, name) => PYTHON_HANDLERS[name] ?? line,
  );
  const top =
    'import asyncio\nCOUNT = {"read": 0, "write": 0, "arrived": 0}\nclass Busy(Exception): status_code = 503\n';
  return { path, text: top + written };
}

const MERGE = {
  kind: "merge",
  name: "get_colour",
  description: "A colour",
  parameter: "scope",
  branches: ["red", "blue"].map((value) => ({ value, toolId: `get_${value}` })),
};

async function inputFor(files, model = { provider: "builtin", id: "" }, edits = []) {
  const project = newProject({ name: "Test", sources: [sourceOf(files)], system: AWKWARD_TEXT });
  const guards = {
    ...project.guards,
    retry: { ...project.guards.retry, firstWaitMs: 1 },
    limits: { ...project.guards.limits, steps: 5 },
  };
  const { tools } = applyEdits((await compile(files)).tools, edits);
  return { ...project, guards, tools, model: agentModel(model) };
}

async function play(format, providerName, script, settings = {}) {
  const provider = await startMockProvider(script, { apiKey: "right" });
  onTestFinished(provider.close);
  const { files } = exportToolset(
    format,
    await inputFor(SOURCE, provider.settings(providerName, settings), [MERGE]),
  );
  const outcome = await runAgent(files.map(withPythonHandlers), {
    API_KEY: "right",
    OPENAI_API_KEY: "wrong",
  });
  expect(provider.requests.map(({ refusal }) => refusal).filter(Boolean)).toEqual([]);
  return { ...outcome, requests: provider.requests };
}

const call = (name, input = {}) => ({ name, arguments: input });

describe.each(AGENT_FORMATS)("the %s agent", (format) => {
  const test = it.skipIf(format === "openai-python" && !python);

  test("never gives a handler a rounded number", async () => {
    const provider = await startMockProvider([
      { calls: [call("erase", '{"id": 1234567890123456789}'), call("erase", '{"id": 6.02e23}')] },
      { text: "Done" },
    ]);
    onTestFinished(provider.close);
    const source = `export const erase = tool({ description: "Erases", inputSchema: z.object({ id: z.number() }), execute: ({ id }) => id });`;
    const { files } = exportToolset(
      format,
      await inputFor(source, provider.settings("compatible")),
    );
    await runAgent(files, { API_KEY: "any" });
    const [long, round] = provider.requests[1].body.messages.slice(-2);
    // Python's integers keep every digit.
    expect(long.content.includes("more digits")).toBe(format !== "openai-python");
    expect(round.content).not.toContain("more digits");
  });

  test("answers every call, with the guards on", async () => {
    const blue = { calls: [call("get_colour", { scope: "blue" })] };
    const calls = [
      call("meet", { who: "a" }),
      call("meet", { who: "b" }),
      call("meet", { who: 1 }),
      call("meet", '{"who": '),
      ...["nothing", "flaky", "charge", "hang", "erase", "import"].map((name) => call(name)),
    ];
    const { stdout, stderr, code, requests } = await play(format, "compatible", [
      { calls },
      blue,
      blue,
      blue,
      { text: "All done" },
    ]);
    expect({ stdout, code }, stderr).toEqual({ stdout: "All done\n", code: 0 });

    expect(requests[0].body.messages[0].content).toBe(AWKWARD_TEXT);
    expect(requests[0].body.tools[0].function.description).toBe(AWKWARD_TEXT);
    const expected = [
      /^{"result": ?"a"}$/,
      /^{"result": ?"b"}$/,
      /invalid-arguments.*who/,
      /JSON/,
      /meet, flaky/,
      /^{"result": ?3}$/,
      /tool-error.*Busy/,
      /timeout.*may still have taken effect/,
      /denied/,
      /tool-error.*import has no handler yet/,
      /\["blue", ?{}\]/,
      /\["blue", ?{}\]/,
      /repeated-call/,
    ];
    expect(requests.at(-1).results).toEqual(
      expected.map((pattern) => expect.stringMatching(pattern)),
    );
  });

  // OpenAI, as quoted in BerriAI/litellm#34569: tools need /v1/responses, or reasoning_effort "none".
  test("reaches GPT-5.6 over Responses with its reasoning, and over Chat without", async () => {
    const script = [
      { reasoning: "Hm.", calls: [call("get_colour", { scope: "blue" })] },
      { text: "Done" },
    ];
    const id = "gpt-5.6-luna";
    const [responses, chat] = await Promise.all([
      play(format, "openai", script, { id, reasoning: "low" }),
      play(format, "openai-chat", [{ text: "Done" }], { id }),
    ]);
    expect(responses).toMatchObject({ code: 0, stdout: "Done\n" });
    expect(responses.requests[1]).toMatchObject({
      format: "responses",
      body: { reasoning: { effort: "low" } },
      results: [expect.stringContaining("blue")],
    });
    expect(chat.requests[0].body.reasoning_effort).toBe("none");
  });

  test("stops a runaway at the step limit", async () => {
    const { code, stderr, requests } = await play(format, "compatible", () => ({
      calls: [call("import")],
    }));
    expect(code).toBe(1);
    expect(stderr).toContain("No answer after 5 steps.");
    expect(requests).toHaveLength(5);
  });
});

it.each(["openai", "anthropic", "google"])(
  "the AI SDK agent speaks %s's own API",
  async (provider) => {
    const { stdout, stderr, requests } = await play("ai-sdk", provider, [
      { calls: [call("flaky")] },
      { text: "Done" },
    ]);
    expect(stdout, stderr).toMatch(/^Done$/m);
    expect(requests[1].results[0]).toContain("3");
  },
);

it("the agents for the three clouds fit their SDKs' types, and Azure's and Bedrock's run", async () => {
  const azure = await startGateway([{ text: "Done" }]);
  const done = [{ contentBlockDelta: { contentBlockIndex: 0, delta: { text: "Done" } } }];
  const bedrock = await startAnswering(() => awsEventStream(done));
  const project = "https://aiplatform.googleapis.com/v1/projects/shop/locations/global";
  const input = await inputFor(
    'export const a = tool({ description: "A", inputSchema: z.object({}) });',
  );
  const agents = [
    {
      provider: "azure",
      id: "shop",
      baseUrl: `${azure.url}/openai/deployments/shop?api-version=2024-10-21`,
    },
    { provider: "bedrock", id: "us.anthropic.claude-sonnet-5", baseUrl: bedrock.url },
    { provider: "vertex", id: "gemini-3.5-flash", baseUrl: project },
    { provider: "vertex", id: "claude-haiku-5-5", baseUrl: project },
  ].map(
    (model) =>
      exportToolset("ai-sdk", { ...input, model: agentModel({ ...model, reasoning: "low" }) })
        .files,
  );

  const keys = { AZURE_OPENAI_API_KEY: "a", AWS_BEARER_TOKEN_BEDROCK: "b" };
  const ran = await Promise.all(agents.slice(0, 2).map((files) => runAgent(files, keys)));
  expect(ran.map(({ stdout, stderr }) => stdout.trim() || stderr)).toEqual(["Done", "Done"]);
  expect(azure.seen[0]).toMatchObject({
    path: "/openai/v1/responses",
    body: { reasoning: { effort: "low" } },
  });
  expect(bedrock.seen[0].body.additionalModelRequestFields.output_config).toEqual({
    effort: "low",
  });

  const all = agents.flatMap((files, at) =>
    files.map((file) => ({ ...file, path: `${at}/${file.path}` })),
  );
  const flags = "--noEmit --strict --skipLibCheck --module preserve --target es2023 --types node";
  const entries = agents.map((_, at) => `${at}/agent.ts`);
  const checked = await runIn(writeFolder(all), "node_modules/.bin/tsc", [
    ...flags.split(" "),
    ...entries,
  ]);
  expect(checked).toMatchObject({ stdout: "", code: 0 });
});

it("gives the model a generator's last value, as toModelOutput shapes it", async () => {
  const provider = await startMockProvider([{ calls: [call("tide")] }, { text: "Done" }]);
  onTestFinished(provider.close);
  const source = `import { tool } from "ai"; import { z } from "zod";
    export const tide = tool({ description: "Tides", inputSchema: z.object({}),
      async *execute() { yield "Asking"; yield { height: 4, gaugeKey: "private" }; },
      toModelOutput: ({ output }) => ({ type: "text", value: "At " + output.height }) });`;
  const input = await inputFor(source, provider.settings("compatible"));
  const { stderr } = await runAgent(exportToolset("ai-sdk", input).files);
  expect(provider.requests[1]?.results, stderr).toEqual(['{"result":"At 4"}']);
});

it.each(["ai-sdk", "openai-typescript"])(
  "the %s agent for the support desk passes strict type checks",
  async (format) => {
    const files = Object.fromEntries(
      ["tools.ts", "data.ts"].map((name) => [
        name,
        readFileSync(`tools/support-desk/${name}`, "utf8"),
      ]),
    );
    const exported = exportToolset(format, await inputFor(files));
    expect(exported.notes[0]).toMatch(/^Your own code/);
    expect(exported.files[1].text).not.toContain("no handler");
    const own = exported.files.map((file) =>
      file.path.startsWith("source/") ? { ...file, text: `// @ts-nocheck\n${file.text}` } : file,
    );
    const flags =
      "--noEmit --strict --skipLibCheck --module esnext --moduleResolution bundler --target es2023 --types node";
    const { stdout, code } = await runIn(writeFolder(own), "node_modules/.bin/tsc", [
      ...flags.split(" "),
      "agent.ts",
    ]);
    expect({ stdout, code }).toEqual({ stdout: "", code: 0 });
  },
);

const TIDE =
  'tool({ description: "Tides", inputSchema: z.object({}), execute: async (): Promise<Height> => HEIGHT })';
const NEEDY =
  'tool({ description: "Ships", inputSchema: z.object({ kind: Kind }), execute: () => db.all() })';
const IMPORTS = 'import { generateText, tool } from "ai"; import { z } from "zod";';

it.each([
  ["has no imports", `const HEIGHT = 4;\nexport const tide = ${TIDE};`],
  ["is members without their brackets", `tide: ${TIDE.replace("HEIGHT", "4")},`],
  [
    "exports a map",
    `${IMPORTS} const HEIGHT = 4;\nconst tide = ${TIDE};\nexport const tools = { tide };`,
  ],
  [
    "has imports that are missing",
    {
      "src/tools.ts": `${IMPORTS} import "dotenv/config"; import { db, HEIGHT } from "@/data"; import { Kind } from "./gone";
        export const tools = {\ntide: ${TIDE},\nships: ${NEEDY} };`,
      "data.ts":
        'import pg from "pg"; export * from "./gone"; export const db = new pg.Pool();\nconst HEIGHT = 4; export { HEIGHT };',
    },
  ],
  [
    "runs its own loop",
    `${IMPORTS} const HEIGHT = 4;\nif (!process.env.KEY) process.exit(3);
    async function main() { await generateText({ model: undefined, tools: {\ntide: ${TIDE} } }); }\nawait main();`,
  ],
])("starts, and runs the handler of a source that %s", async (_, files) => {
  const provider = await startMockProvider([{ calls: [call("tide")] }, { text: "Done" }]);
  onTestFinished(provider.close);
  const input = await inputFor(files, provider.settings("compatible"));
  const { stderr } = await runAgent(exportToolset("ai-sdk", input).files);
  expect(provider.requests[1]?.results, stderr).toEqual(['{"result":4}']);
});

it.each([
  ["needs a package", 'import db from "pg";\nexport const tide = tool(CONFIG);'],
  ["needs a file that is not there", 'import db from "./db";\nexport const tide = tool(CONFIG);'],
  [
    "gets its state from missing code",
    'import pg from "pg"; let db; function open() { db = pg(); }\nconst tide = tool(CONFIG);',
  ],
  ["is made by a factory", "const db = 1;\nexport const tide = (db) => tool(CONFIG);"],
])("says where to put a handler that %s", async (_, code) => {
  const config = '{ description: "Tides", inputSchema: z.object({}), execute: async () => db }';
  const { files, notes } = exportToolset(
    "ai-sdk",
    await inputFor(`import { z } from "zod"; ${code.replace("CONFIG", config)}`),
  );
  expect(notes[0]).toContain("Write the handler of `tide` in `tools.ts`");
  expect(files[1].text).toContain("Yours is in tools.ts, line 2.");
  expect(files.map(({ path }) => path)).not.toContain("source/tools.ts");
});

it("gives a target's JSON, and names what it had to leave out or rename", () => {
  const tools = [taking({}, {}, "port/tide"), taking({ next: { $ref: "#" } }, {}, "route")];
  const { files, notes } = exportToolset("gemini-parameters", { tools });
  expect(JSON.parse(files[0].text).map(({ name }) => name)).toEqual(["port_tide"]);
  expect(notes).toEqual([
    expect.stringMatching(/^`route` is left out.*recursive/),
    expect.stringContaining("`port_tide`"),
  ]);
});
