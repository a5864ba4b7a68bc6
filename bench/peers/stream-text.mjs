// The usual AI SDK route: `streamText` piped to its UI stream. It stores nothing and sandboxes nothing.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { stepCountIs, streamText } from "ai";

const [toolsFile, baseURL] = process.argv.slice(2);
const tools = { ...(await import(toolsFile)) };
const transport = { baseURL, apiKey: "unused" };
const providers = {
  compatible: createOpenAICompatible({ ...transport, name: "mock" }),
  openai: createOpenAI(transport),
  anthropic: createAnthropic(transport),
  google: createGoogleGenerativeAI(transport),
};

const server = createServer(async (request, response) => {
  const { model, prompt } = await json(request);
  streamText({
    model: providers[model.provider](model.id),
    tools,
    prompt,
    stopWhen: stepCountIs(1_000),
  }).pipeUIMessageStreamToResponse(response);
}).listen(0, "127.0.0.1", () => {
  console.log(`Serving at http://127.0.0.1:${server.address().port}`);
});
