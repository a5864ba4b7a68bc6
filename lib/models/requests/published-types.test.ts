import { resolve } from "node:path";
import { expect, test } from "vitest";
import { REASONING_LEVELS } from "@/lib/domain/reasoning";
import { runIn, writeFolder } from "@/test-support/exported-agent";
import {
  awsEventStream,
  converseCall,
  startAnswering,
  startGateway,
} from "@/test-support/mock-clouds";
import { answered, stepper, TIDE, toolNamed } from "@/test-support/model-steps";

// Our mocks hold our own beliefs. Here each request is compiled as a value of the type that the
// provider's own SDK publishes for it, where an unknown field or value is an error.
const TYPES = `
import type { ConverseStreamRequest } from "@aws-sdk/client-bedrock-runtime";
import type Anthropic from "@anthropic-ai/sdk";
import type { Content, GenerationConfig, Tool, ToolConfig } from "@google/genai";
import type OpenAI from "openai";

/** Google's SDK has enums where the wire has their names, in either case. */
type OnWire<T> = T extends string ? \`\${T}\` | Lowercase<T> : T extends object ? { [K in keyof T]: OnWire<T[K]> } : T;

type Responses = OpenAI.Responses.ResponseCreateParamsStreaming;
type Chat = OpenAI.ChatCompletionCreateParamsStreaming;
type Messages = Anthropic.MessageCreateParamsStreaming;
/** The SDK no longer lists a temperature, which only the older models take. */
type OlderMessages = Messages & { temperature?: number };
type VertexMessages = Omit<Messages, "model"> & { anthropic_version: "vertex-2023-10-16" };
type Converse = Omit<ConverseStreamRequest, "modelId">;
type Gemini = OnWire<{ contents: Content[]; systemInstruction?: Content; tools?: Tool[]; toolConfig?: ToolConfig; generationConfig?: GenerationConfig }>;
`;

const MODELS = [
  ["Responses", "openai", "gpt-5.4-mini"],
  ["Responses", "azure", "my-deployment"],
  ["Chat", "openai-chat", "gpt-5.6-luna"],
  ["Chat", "compatible", "gpt-5.4-mini"],
  ["OlderMessages", "anthropic", "claude-haiku-4-5"],
  ["Messages", "anthropic", "claude-sonnet-5-5"],
  ["VertexMessages", "vertex", "claude-haiku-5-5"],
  ["Gemini", "google", "gemini-2.5-flash"],
  ["Gemini", "google", "gemini-3.5-flash-lite"],
  ["Gemini", "vertex", "gemini-3.5-flash-lite"],
  ["Converse", "bedrock", "us.anthropic.claude-sonnet-5"],
  ["Converse", "bedrock", "us.amazon.nova-2-lite-v1:0"],
];
const SETTINGS = [
  ...[undefined, ...REASONING_LEVELS].map((reasoning) => ({ reasoning })),
  { temperature: 0, maxOutputTokens: 2000, parallelToolCalls: false, strict: true },
  { toolChoice: "required" },
  { toolChoice: { toolId: "tide" }, system: "" },
];

test("every request fits the type that its provider's SDK publishes", async () => {
  const call = { name: "tide", arguments: { port: "Brest" } };
  const gateway = await startGateway(({ format }) => ({
    // OpenAI's own Chat Completions sends no reasoning.
    reasoning: format === "chat" ? undefined : "Hm.",
    calls: [call],
  }));
  const bedrock = await startAnswering(() => awsEventStream(converseCall('{"port":"Brest"}')));
  const values = [];
  for (const [type, provider, id] of MODELS) {
    const baseUrl = provider === "bedrock" ? bedrock.url : gateway.url;
    for (const { system = "Be brief.", toolChoice = "auto", ...settings } of SETTINGS) {
      const step = stepper({ provider, id, baseUrl, ...settings });
      const asked = { system, tools: [TIDE, toolNamed("clock")], repeats: "conversation" };
      const first = await step({ ...asked, toolChoice });
      const second = await step({ ...asked, messages: answered(first) });
      expect([first.error, second.error], `${provider}:${id}`).toEqual([undefined, undefined]);
      values.push(...[...first.sent, ...second.sent].map((body) => [type, body]));
    }
  }
  // A known mistake shows that the compiler is looking.
  values.push(["Messages", { ...values.find(([type]) => type === "Messages")[1], effort: "low" }]);

  const lines = values.map(([type, body]) => `(${JSON.stringify(body)}) satisfies ${type};`);
  const folder = writeFolder([{ path: "requests.ts", text: `${lines.join("\n")}\n${TYPES}` }]);
  const flags = ["--noEmit", "--strict", "--skipLibCheck", "--module", "preserve", "requests.ts"];
  const { stdout } = await runIn(folder, resolve("node_modules/.bin/tsc"), flags);
  expect(stdout.match(/^requests\.ts.*/gm)).toEqual([
    expect.stringMatching(new RegExp(`^requests.ts\\(${lines.length},.*effort`)),
  ]);
});
