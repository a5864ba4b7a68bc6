// The first argument names the provider.
import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { generateText, jsonSchema, stepCountIs, streamText, tool } from "ai";
import { getWeather, runAgent, SCHEMA, SYSTEM, TOOL } from "./weather.mjs";

const model = { anthropic, openai }[process.argv[2]]("mock-small");
const { name, description } = TOOL;
const tools = {
  [name]: tool({ description, inputSchema: jsonSchema(SCHEMA), execute: getWeather }),
};
globalThis.AI_SDK_LOG_WARNINGS = false;

await runAgent(
  async (question, { history, isStreamed }) => {
    history.push({ role: "user", content: question });
    const options = { model, system: SYSTEM, tools, messages: history, stopWhen: stepCountIs(5) };
    const result = isStreamed ? streamText(options) : await generateText(options);
    history.push(...(await result.response).messages);
    return result.text;
  },
  (prompt, abortSignal) => streamText({ model, prompt, abortSignal }).textStream,
);
