import { expect, it, onTestFinished } from "vitest";
import { newProject } from "@/lib/domain/new-project";
import { agentModel } from "@/lib/server/tools/agent-model";
import { runAgent } from "@/test-support/exported-agent";
import { taking } from "@/test-support/lint-rule";
import { startMockProvider } from "@/test-support/mock-provider";
import { exportToolset } from "./export-toolset";

const port = { port: { type: "string" } };
const TOOLS = [
  {
    ...taking(port, { required: ["port"] }),
    inputExamples: [{ port: "Oban" }],
    strict: true,
    cacheControl: { type: "ephemeral" },
  },
  { ...taking(port, {}, "wind"), strict: true, deferLoading: true, otherFields: { async: true } },
];
const inputFor = (model) => ({
  ...newProject({ name: "Test" }),
  tools: TOOLS,
  model: agentModel(model),
});

it("exports an AI SDK agent that sends the tools' options", async () => {
  const provider = await startMockProvider([{ text: "Done" }]);
  onTestFinished(provider.close);
  const model = provider.settings("anthropic", { id: "claude-opus-4-6" });
  const { files } = exportToolset("ai-sdk", inputFor(model));
  expect(await runAgent(files)).toMatchObject({ code: 0, stdout: "Done\n" });
  expect(provider.requests[0].body.tools).toMatchObject([
    { type: "tool_search_tool_bm25_20251119" },
    { input_examples: [{ port: "Oban" }], strict: true, cache_control: { type: "ephemeral" } },
    { defer_loading: true, strict: true },
  ]);
}, 60_000);

it("names each option that an export leaves out", () => {
  const input = inputFor({ provider: "openai-chat", id: "m" });
  expect(exportToolset("openai-python", input).notes.slice(1)).toEqual([
    "The agent sends `tide` without input examples.",
    "The agent sends `wind` without strict mode.",
    "The agent sends `wind` without deferred loading.",
    "The agent sends `tide` without a cache mark.",
    "`async` of `wind` is left out.",
    expect.stringContaining("set the key"),
  ]);
  expect(exportToolset("openai-responses", input).notes).toEqual([
    expect.stringMatching(/^`tide`: OpenAI Responses has no field for input examples/),
    "`tide`: OpenAI Responses takes no cache mark.",
    "`wind`: Whetstone does not send `async`.",
  ]);
});
