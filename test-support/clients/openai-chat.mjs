import OpenAI from "openai";
import { getWeather, runAgent, SCHEMA, SYSTEM, TOOL } from "./weather.mjs";

const { completions } = new OpenAI().chat;
const model = "mock-small";
const tool = { ...TOOL, parameters: SCHEMA, parse: JSON.parse, function: getWeather };

await runAgent(
  async (question, { history, isStreamed }) => {
    if (history.length === 0) history.push({ role: "system", content: SYSTEM });
    const runner = completions.runTools({
      model,
      messages: [...history, { role: "user", content: question }],
      tools: [{ type: "function", function: tool }],
      stream: isStreamed,
    });
    const answer = await runner.finalContent();
    history.splice(0, history.length, ...runner.messages);
    return answer;
  },
  (content, signal) =>
    completions.create({ model, messages: [{ role: "user", content }], stream: true }, { signal }),
);
