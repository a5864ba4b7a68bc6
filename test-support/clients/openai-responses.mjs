// The provider keeps the history, so each request has only what is new and `previous_response_id`.
import OpenAI from "openai";
import { getWeather, runAgent, SCHEMA, SYSTEM, TOOL } from "./weather.mjs";

const { responses } = new OpenAI();
const model = "mock-small";
const tools = [{ type: "function", ...TOOL, parameters: SCHEMA }];

async function ask(input, { history, isStreamed }) {
  const body = { model, instructions: SYSTEM, tools, input, previous_response_id: history.at(-1) };
  const reply = await (isStreamed
    ? responses.stream(body).finalResponse()
    : responses.create(body));
  history.push(reply.id);
  const calls = reply.output.filter(({ type }) => type === "function_call");
  if (calls.length === 0) return reply.output[0].content[0].text;
  const results = calls.map((call) => ({
    type: "function_call_output",
    call_id: call.call_id,
    output: getWeather(JSON.parse(call.arguments)),
  }));
  return ask(results, { history, isStreamed });
}

await runAgent(ask, (input, signal) =>
  responses.create({ model, input, stream: true }, { signal }),
);
