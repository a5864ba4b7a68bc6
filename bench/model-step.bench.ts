// CPU for one model step, ours beside the AI SDK's streamText, on each wire format.
// Nothing is stored, and the mock provider runs in a process of its own.
import { fork } from "node:child_process";
import { once } from "node:events";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { type LanguageModel, streamText, tool } from "ai";
import { z } from "zod";
import type { Provider } from "@/lib/domain/model";
import type { ToolSpec } from "@/lib/domain/tool";
import { createModel } from "@/lib/models/create-model";
import { outboundFetch } from "@/lib/server/outside/outbound-fetch";
import { startMockProvider } from "@/test-support/mock-provider";

const AT_ONCE = 50;
const STEPS = 4;
const PROMPT = "Look up three orders.";
const NAMES = Array.from({ length: 30 }, (_, index) => `tool_${index}`);
const INPUT = z.object({ id: z.string().describe("Its id"), limit: z.number().optional() });
/** About 50 chunks, a millisecond apart. */
const REPLY = {
  text: "Let me look those up. ".repeat(12),
  calls: NAMES.slice(0, 3).map((name) => ({ name, arguments: { id: "order-12345", limit: 10 } })),
  chunkDelayMs: 1,
};

function ours(provider: Provider, id: string, baseUrl: string): () => Promise<number> {
  const tools = NAMES.map((name) => {
    return { id: name, name, description: name, inputSchema: z.toJSONSchema(INPUT) } as ToolSpec;
  });
  const model = createModel({ provider, id, baseUrl }, { fetch: outboundFetch });
  return async () => {
    const { parts } = await model.step({
      system: "",
      messages: [{ role: "user", text: PROMPT }],
      tools,
      toolChoice: "auto",
      signal: new AbortController().signal,
      onRequest() {},
      onDelta() {},
    });
    return parts.filter(({ type }) => type === "call").length;
  };
}

function theirs(model: LanguageModel): () => Promise<number> {
  const tools = Object.fromEntries(
    NAMES.map((name) => [name, tool({ description: name, inputSchema: INPUT })]),
  );
  return async () => {
    let calls = 0;
    for await (const { type } of streamText({ model, tools, prompt: PROMPT }).fullStream) {
      if (type === "tool-call") calls++;
    }
    return calls;
  };
}

async function cpuMsPerStep(step: () => Promise<number>): Promise<number> {
  async function conversation(): Promise<void> {
    for (let count = 0; count < STEPS; count++) {
      if ((await step()) !== REPLY.calls.length) throw new Error("A step lost its calls.");
    }
  }
  const round = () => Promise.all(Array.from({ length: AT_ONCE }, conversation));
  await round();
  const before = process.cpuUsage();
  await round();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / (AT_ONCE * STEPS);
}

if (process.send) {
  process.send((await startMockProvider(() => REPLY, { checks: false })).url);
  process.on("disconnect", () => process.exit());
} else {
  const mock = fork(import.meta.filename);
  const [baseURL] = await once(mock, "message");
  const transport = { baseURL, apiKey: "unused" };
  const rows: [Provider, string, (id: string) => LanguageModel][] = [
    ["compatible", "mock", createOpenAICompatible({ ...transport, name: "mock" })],
    ["openai", "gpt-4o", createOpenAI(transport)],
    ["anthropic", "claude-sonnet-4-5", createAnthropic(transport)],
    ["google", "gemini-2.5-flash", createGoogleGenerativeAI(transport)],
  ];
  for (const [provider, id, sdk] of rows) {
    const own = await cpuMsPerStep(ours(provider, id, baseURL));
    const peer = await cpuMsPerStep(theirs(sdk(id)));
    const figures = `${own.toFixed(2)} ms, streamText ${peer.toFixed(2)} ms`;
    console.log(`${provider}: ${figures}, ratio ${(own / peer).toFixed(2)}`);
  }
  mock.disconnect();
}
