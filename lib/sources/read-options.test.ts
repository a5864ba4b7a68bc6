import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";
import { afterAll, expect, test } from "vitest";
import { ToolOptions } from "@/lib/domain/tool";
import { createSandbox } from "@/lib/sandbox/sandbox";
import { toolsSource } from "@/lib/trace/tools-source";
import { stringifyJson } from "@/lib/utils/json";
import { compileSources } from "./compile";
import { zodModule } from "./export/zod-module";

const sandbox = createSandbox();
afterAll(() => sandbox.close());

const compile = (path: string, text: string) =>
  compileSources([{ kind: "files", id: "s", files: [{ path, text }] }], sandbox);
const compileJson = (value: unknown) => compile("tools.json", stringifyJson(value));

const schema = { type: "object" as const, properties: { port: { type: "string" } } };
const ALL: ToolOptions = {
  inputExamples: [{ port: "Oban" }],
  strict: true,
  deferLoading: true,
  cacheControl: { type: "ephemeral", ttl: "1h" },
};

// The field names are those of `Tool` in @anthropic-ai/sdk.
const anthropicTool: Anthropic.Tool = {
  name: "tides",
  input_schema: schema,
  input_examples: [{ port: "Oban" }],
  strict: true,
  defer_loading: true,
  cache_control: { type: "ephemeral", ttl: "1h" },
  allowed_callers: ["direct"],
};

test("reads Anthropic's fields from a document and from code, and keeps those that it does not send", async () => {
  const code = `export const tools = [${stringifyJson(anthropicTool)}];`;
  for (const { tools, problems } of [
    await compileJson([anthropicTool]),
    await compile("tools.ts", code),
  ]) {
    expect(problems).toEqual([]);
    expect(tools).toMatchObject([{ ...ALL, otherFields: { allowed_callers: ["direct"] } }]);
  }
});

test("reads the fields of OpenAI's two APIs, and a gateway's cache mark around the function", async () => {
  const responses: OpenAI.Responses.FunctionTool = {
    type: "function",
    name: "tides",
    parameters: schema,
    strict: false,
    defer_loading: true,
  };
  const chat: OpenAI.ChatCompletionFunctionTool = {
    type: "function",
    function: { name: "winds", parameters: schema, strict: true },
  };
  const { tools } = await compileJson([
    responses,
    { ...chat, cache_control: { type: "ephemeral" } },
  ]);
  expect(tools.map((tool) => [ToolOptions.parse(tool), tool.otherFields])).toEqual([
    [{ strict: false, deferLoading: true }, undefined],
    [{ strict: true, cacheControl: { type: "ephemeral" } }, undefined],
  ]);
});

test("reads the AI SDK's fields, and exports them so that they are read back", async () => {
  const { tools } = await compile(
    "tools.ts",
    `export const tides = tool({
      description: "Tides", inputSchema: z.object({ port: z.string() }),
      inputExamples: [{ input: { port: "Oban" } }], strict: true,
      providerOptions: {
        anthropic: { deferLoading: true, cacheControl: { type: "ephemeral", ttl: "1h" }, eagerInputStreaming: true },
      },
    });`,
  );
  expect(tools).toMatchObject([{ ...ALL, otherFields: { eagerInputStreaming: true } }]);
  const exported = await compile("tools.ts", zodModule(tools).files[0]?.text ?? "");
  expect(exported.tools).toMatchObject([ALL]);
});

test("captured tools keep their fields, also an example whose one parameter is `input`", async () => {
  const input_examples = [{ input: { depth: 2 } }];
  const { tools } = await compileJson([{ ...anthropicTool, input_examples }]);
  const again = await compileSources([toolsSource("captured", tools)], sandbox);
  expect(again.tools).toMatchObject([
    { ...ALL, inputExamples: input_examples, otherFields: { allowed_callers: ["direct"] } },
  ]);
});

test("reads Bedrock's cache point and OpenAI's namespace, and takes the provider's search for no tool", async () => {
  const namespace: OpenAI.Responses.NamespaceTool = {
    type: "namespace",
    name: "weather",
    description: "Weather",
    tools: [{ type: "function", name: "winds", defer_loading: true }],
  };
  const { tools, problems } = await compileJson([
    { toolSpec: { name: "tides", inputSchema: { json: schema } } },
    { cachePoint: { type: "default" } },
    namespace,
    { type: "tool_search" },
  ]);
  expect(problems).toEqual([]);
  expect(tools).toMatchObject([
    { cacheControl: { type: "ephemeral" } },
    { deferLoading: true, otherFields: { namespace: "weather" } },
  ]);
});

test("knows the helpers that are strict unasked", async () => {
  const { tools } = await compile(
    "tools.ts",
    `import { tool } from "@openai/agents"; import { zodFunction } from "openai/helpers/zod";
    export const tools = [
      zodFunction({ name: "a", description: "A", parameters: z.object({}) }),
      tool({ name: "b", description: "B", parameters: z.object({}), execute() {} }),
      tool({ name: "c", description: "C", parameters: z.object({}), strict: false, execute() {} }),
    ];`,
  );
  expect(tools.map(({ strict }) => strict)).toEqual([true, true, false]);
});

test("names a field that it cannot use, and loads the tool", async () => {
  const document = await compileJson([{ name: "tides", input_examples: "Oban" }]);
  expect(document.tools).toHaveLength(1);
  expect(document.problems).toMatchObject([
    { message: "`input_examples` is left out, since it must be a list of objects." },
  ]);
  const code = await compile(
    "tools.ts",
    `import { EXAMPLES } from "./examples";
    export const tides = tool({ description: "Tides", inputSchema: z.object({}), inputExamples: EXAMPLES });`,
  );
  expect(code.tools).toHaveLength(1);
  expect(code.problems[0]?.message).toMatch(/^`inputExamples` of `tides` needs `EXAMPLES`/);
});
