import Anthropic from "@anthropic-ai/sdk";
import { getWeather, runAgent, SCHEMA, SYSTEM, TOOL } from "./weather.mjs";

const { messages } = new Anthropic();
const settings = { model: "mock-small", max_tokens: 1000 };
const tools = [{ ...TOOL, input_schema: SCHEMA }];

async function ask(content, { history, isStreamed }) {
  history.push({ role: "user", content });
  const body = { ...settings, system: SYSTEM, tools, messages: history };
  const reply = await (isStreamed ? messages.stream(body).finalMessage() : messages.create(body));
  history.push({ role: "assistant", content: reply.content });
  const calls = reply.content.filter(({ type }) => type === "tool_use");
  if (calls.length === 0) return reply.content[0].text;
  const results = calls.map(({ id, input }) => ({
    type: "tool_result",
    tool_use_id: id,
    content: getWeather(input),
  }));
  return ask(results, { history, isStreamed });
}

await runAgent(ask, (content, signal) =>
  messages.create({ ...settings, messages: [{ role: "user", content }], stream: true }, { signal }),
);
